/** A test by name alone, so that ordinary writes never load the code that looks closer. */
export function mayBeSettings(path: string): boolean {
  return /(^|[/\\])(\.fable|\.claude)([/\\][\w.]*\*[\w.]*)?$|(config|fable)\.jsonc$|settings[\w.*]*\.json$|[/\\](guard-\w+\.jsonl$|config-summaries[/\\])/i.test(
    path,
  );
}
