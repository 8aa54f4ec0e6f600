import { squeezed } from './squeezed.ts';

/** A Markdown list, with each item on one line. */
export function bullets(items: string[]): string {
  return items.map((item) => `- ${squeezed(item)}`).join('\n');
}
