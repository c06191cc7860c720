/** Null and undefined are written as empty fields. */
export function toCsv(columns, rows) {
  const lines = [columns.join(","), ...rows.map((row) => columns.map((column) => row[column]).join(","))];
  return `${lines.join("\n")}\n`;
}
