/** Text on one line with single spaces, so that it cannot break out of a row, an item or a field. */
export function squeezed(text: string): string {
  return text.replaceAll(/\s+/g, ' ').trim();
}
