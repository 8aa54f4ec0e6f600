import { prose } from 'enbanc';

/** What may be an id: `T014`, `T014a`, `AUTH-3`, `2` or `2.1`. */
export const ID = String.raw`(?:[A-Za-z]{1,10}[-_]?)?\d{1,9}(?:\.\d{1,9}){0,5}[A-Za-z]?`;

/** A word that starts a title and may be its id. `S3` in "S3 uploads" is none, which only the other titles can show. */
export type Label = { id: string; isSure: boolean; rest: string };

const LABEL = new RegExp(
  String.raw`^(?<open>[*_\`[]{0,4})(?<word>[Tt](?:ask|ASK) ?#?|#)?(?<id>${ID})(?![^\W_]|[-./]\w)` +
    String.raw`(?<close>(?:\]\([^\s)]*\)|[*_\`\].:)]){0,6})(?: ?[-–—:](?= ))?(?: |$|(?<=:)|(?=\[))`,
);
const PARALLEL = /`[^`]*`|(?:^| |(?<=\]))(\*\*)?\[P\]\1(?!\()|(?<=\d)\[P\]/g;

export function readLabel(title: string): Label | null {
  const text = withoutParallelMark(title);
  const match = LABEL.exec(text);
  const { open = '', word, id = '', close = '' } = match?.groups ?? {};
  if (!match || (/^[a-z]/.test(id) && !/^t(?:ask-)?\d/.test(id))) return null;
  const isNumber = /^\d/.test(id);
  if (isNumber && !word && !/[.:)\]*]/.test(id + close)) return null;
  // Emphasis or a link that goes on past the id still needs its opening.
  const isClosed = /[*_`\]]/.test(close);
  return {
    id,
    isSure:
      (word !== undefined && word !== '#') ||
      /^T(?:ASK)?-?\d/i.test(id) ||
      (id.includes('-') && isClosed && open !== '`'),
    rest: (isClosed ? '' : open) + text.slice(match[0].length),
  };
}

/** The label of each title that has an id of its own, and null for the others. */
export function readOwnIds(titles: string[]): (Label | null)[] {
  const labels = titles.map(readLabel);
  const ids = labels.flatMap((label) => label?.id ?? []);
  const doubtful = labels.flatMap((label) => (label?.isSure === false ? label.id : []));
  const areLabelsIds = new Set(doubtful).size > 1 && ids.length > titles.length / 2;
  return labels.map((label) => (label?.isSure || areLabelsIds ? label : null));
}

export function hasParallelMark(title: string): boolean {
  return withoutParallelMark(title) !== prose.oneLine(title);
}

export function withoutParallelMark(title: string): string {
  return prose
    .oneLine(title)
    .replaceAll(PARALLEL, (found) => (found.startsWith('`') ? found : ''))
    .trim();
}

/** The same for `T003`, `t3` and `T-3`. */
export function idKey(id: string): string {
  return id
    .toUpperCase()
    .replace(/[-_]/, '')
    .replaceAll(/(?<!\d)0+(?=\d)/g, '');
}

/** The letters before an id's number. */
export function seriesOf(id: string): string {
  return idKey(id).replace(/\d.*/, '');
}

/** What a title is known by when it has no id. It outlasts the ways in which an author marks a line as done. */
export function wordingOf(title: string): string {
  return prose.oneLine(title.replaceAll(/[*~✓✔✅]|\ufe0f|\((?:done|completed?)\)/giu, '')).normalize();
}
