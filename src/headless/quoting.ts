/** Outside text between tags that it cannot close, because their name is chosen after it was written. */
export function quoted(kind: string, text: string): string {
  const tag = `${kind}-${crypto.randomUUID().slice(0, 8)}`;
  return `<${tag}>\n${text}\n</${tag}>`;
}

export function paragraphs(...parts: readonly (string | false | undefined)[]): string {
  return parts.filter(Boolean).join("\n\n");
}
