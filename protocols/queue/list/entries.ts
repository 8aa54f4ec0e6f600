import type { Line } from './lines.ts';
import { type Box, isTick, readBox, readTaskHeading, type TaskHeading } from './marks.ts';

/** A task as it is written: a box of a list, or a `### Task N` section. */
export type Entry = {
  line: number;
  title: string;
  box: Box | null;
  heading: TaskHeading | null;
  steps: Box[];
  body: Line[];
  /** The prose that follows a list item without being part of it. */
  remarks: Line[];
  /** The headings and plain bullets that it stands under, outermost first. */
  under: Group[];
};

/** A heading or a plain bullet, with the prose between it and its first task. */
export type Group = { line: Line; rank: number; intro: Line[] };

const BULLET = /^\s*(?:[-*+]|\d+[.)])\s/;
const RULE = /^\s*(?:-{3,}|\*{3,}|_{3,}|={3,})\s*$/;
/** A line such as `**Backend**` or `Later:` heads a list as a heading does. */
const CAPTION = /^\s*\*\*[^*]+\*\*:?\s*$|:\s*$/;
/** Ranks go on from the six levels of headings. A bullet's rank grows with its indent. */
const [CAPTION_RANK, BULLET_RANK] = [7, 8];

/** The file's tasks, ticked ones too. Where there are task sections, boxes outside them are no tasks. */
export function findEntries(lines: Line[]): Entry[] {
  const sections = findSections(lines);
  const entries: Entry[] = [];
  let under: Group[] = [];
  let loose: Line[] = [];
  const leave = (rank: number): void => {
    if ((under.at(-1)?.rank ?? 0) >= rank) under = under.filter((group) => group.rank < rank);
  };

  for (let index = 0; index < lines.length; index++) {
    const line = lines[index] as Line;
    const heading = sections.get(line) ?? null;
    const isProse = line.kind === 'prose';
    const box = heading ? heading.box : isProse && sections.size === 0 ? readBox(line) : null;
    const level = levelAt(lines, index);
    if (heading || box) {
      leave(heading ? level : BULLET_RANK + line.indent);
      const body = lines.slice(index + 1, heading ? endOfSection(lines, index) : endOfItem(lines, index));
      const steps = body.flatMap((each) => (each.kind === 'prose' && readBox(each)) || []);
      const title = (heading ?? box)?.title ?? '';
      loose = [];
      entries.push({ line: line.number, title, box, heading, steps, body, remarks: loose, under });
      index += body.length;
    } else if (isProse && RULE.test(line.text)) {
      if (entries.at(-1)?.remarks === loose) loose = [];
    } else {
      const rank = level || (isProse && sections.size === 0 ? rankAsParent(lines, index) : 0);
      if (rank === 0) {
        loose.push(line);
        continue;
      }
      leave(rank);
      loose = [];
      under = [...under, { line, rank, intro: loose }];
    }
  }
  return entries;
}

export function isTicked({ box, heading, steps }: Entry): boolean {
  if (box && isTick(box.inside)) return true;
  if (!heading) return false;
  return heading.doneMarks.length > 0 || (steps.length > 0 && steps.every(({ inside }) => isTick(inside)));
}

/** A lone `# Task 12` is the document's title. Where boxes have ids such as T003, `### T003` heads a note on one. */
function findSections(lines: Line[]): Map<Line, TaskHeading> {
  const sections = new Map<Line, TaskHeading>();
  const hasIdsInBoxes = lines.some(
    (line) => line.kind === 'prose' && /^\W*T-?\d+(?![\w-]|\.\d)/.test(readBox(line)?.title ?? ''),
  );
  for (const line of lines) {
    const heading = readTaskHeading(line);
    if (heading && (!hasIdsInBoxes || /^[\s*_[]*task/i.test(heading.title))) sections.set(line, heading);
  }
  const [title, another] = [...sections.keys()].filter(({ text }) => /^\s*#(?!#)/.test(text));
  if (title && !another) sections.delete(title);
  return sections;
}

/** The level of the heading on that line, or 0. */
function levelAt(lines: Line[], index: number): number {
  const [line, next] = [lines[index], lines[index + 1]];
  if (line?.kind !== 'prose') return 0;
  const hashes = /^\s*(#{1,6})(?:\s|task|phase)/i.exec(line.text)?.[1];
  if (hashes) return hashes.length;
  const isUnderlined = next?.kind === 'prose' && /^(?:={3,}|-{3,})\s*$/.test(next.text);
  const isAlone = (lines[index - 1]?.kind ?? 'blank') === 'blank' && line.indent === 0;
  if (!isUnderlined || !isAlone || BULLET.test(line.text) || readBox(line)) return 0;
  return next.text.startsWith('=') ? 1 : 2;
}

/** The rank of a caption or a plain bullet that has a list below it, or 0. */
function rankAsParent(lines: Line[], index: number): number {
  const line = lines[index] as Line;
  const next = lines.slice(index + 1, index + 4).find(({ kind }) => kind !== 'blank');
  if (next?.kind !== 'prose') return 0;
  if (!BULLET.test(line.text)) return CAPTION.test(line.text) && readBox(next) ? CAPTION_RANK : 0;
  return BULLET.test(next.text) && next.indent > line.indent ? BULLET_RANK + line.indent : 0;
}

/** People often write a rule straight under a section's last sentence, so only `#` ends a section. */
function endOfSection(lines: Line[], index: number): number {
  const level = levelAt(lines, index);
  for (let end = index + 1; end < lines.length; end++) {
    const other = /^\s*#/.test(lines[end]?.text ?? '') ? levelAt(lines, end) : 0;
    if (other > 0 && other <= level) return end;
  }
  return lines.length;
}

/** An item goes on through indented lines, and through prose that follows it with no blank line. */
function endOfItem(lines: Line[], index: number): number {
  const { indent } = lines[index] as Line;
  let end = index + 1;
  for (let at = end; at < lines.length; at++) {
    const line = lines[at] as Line;
    if (line.kind === 'blank' || line.kind === 'hidden') continue;
    if (line.kind !== 'code' && line.indent < indent + 2) {
      const startsBlock = [BULLET, RULE].some((start) => start.test(line.text)) || readBox(line);
      if (at > end || startsBlock || levelAt(lines, at) || rankAsParent(lines, at)) break;
    }
    end = at + 1;
  }
  return end;
}
