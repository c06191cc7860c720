/** Commas are read only as thousands separators. */
export function readNumber(text: string): number | undefined {
  const plain = /^[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?$/.test(text) ? text.replaceAll(",", "") : text;
  const isDecimal = /^[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i.test(plain);
  return isDecimal && Number.isFinite(Number(plain)) ? Number(plain) : undefined;
}

/** Without the noise of binary fractions: 0.3 - 0.1 shows as 0.2. */
export function showNumber(value: number): string {
  return String(Number(value.toPrecision(12)));
}
