import { oneLine } from '../plain.ts';

const MARKUP = /[\\`*_[\]|~$]/g;
const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;' };
/** What a forge turns into a link, a mention or a reference even when it is escaped. */
const SELF_LINKING = /[@#](?=\w)|:(?=\/\/|[a-z_+-]+:)|\bwww(?=\.)|\bGH(?=-\d)/gi;
const WORD_JOINER = '&#8288;';
const BLOCK_START = /^[#+=-]|^(\d+)([.)])(?= |$)/;

/** Somebody else's text, on one line, in a form that can neither break a table nor add markup. */
export function literal(text: string, most = 400): string {
  return oneLine(text, most)
    .replaceAll(/[&<>]/g, (character) => ENTITIES[character] ?? '')
    .replaceAll(SELF_LINKING, `$&${WORD_JOINER}`)
    .replaceAll(MARKUP, '\\$&')
    .replace(BLOCK_START, (start, digits, delimiter) => (digits ? `${digits}\\${delimiter}` : `\\${start}`));
}

/** Cells are Markdown already. */
export function table(headings: string[], rows: string[][]): string {
  return [headings, headings.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

export function bullets(items: string[]): string {
  return items.map((item) => `- ${item}`).join('\n');
}

/** The same, cut short, with a count of the rest. */
export function capped(items: string[], most: number): string {
  return bullets(items.length > most ? [...items.slice(0, most), `and ${items.length - most} more`] : items);
}

/** Nothing, when no block has anything in it. */
export function section(title: string, ...blocks: string[]): string {
  const filled = blocks.filter(Boolean);
  return filled.length === 0 ? '' : [`### ${title}`, ...filled].join('\n\n');
}
