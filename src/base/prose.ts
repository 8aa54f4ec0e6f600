/** A Markdown list, with each item on one line. */
export function bullets(items: string[]): string {
  return items.map((item) => `- ${oneLine(item)}`).join('\n');
}

/** Text on one line with single spaces, so that it cannot break out of a row, an item or a field. */
export function oneLine(text: string): string {
  return text.replaceAll(/\s+/g, ' ').trim();
}
