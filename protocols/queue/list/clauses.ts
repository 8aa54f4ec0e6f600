import { prose } from 'enbanc';
import { ID, seriesOf } from './ids.ts';

/** An id that a task depends on, or with `to` a range of them. */
export type Reference = { from: string; to: string | null };

const NAMED = String.raw`(?:tasks? ?)?#?${ID}(?!\w|\.\w)`;
const REFERENCE = String.raw`(?:\[${NAMED}\](?:\([^\s)]*\))?|[*\`]{0,2}${NAMED}[*\`]{0,2})`;
const RANGE = String.raw`(${REFERENCE})(?:(?: ?(?:[-–—~…]|\.{2,3}) ?| (?:to|through|thru) )(${REFERENCE}))?`;
const AND = '(?:,? (?:and|&) | ?[,+/] ?| )';

const KEYWORD = new RegExp(
  String.raw`\`[^\`]*\`|[*_]{0,2}(?<![a-z\d])(?:(?<firm>depend(?:s|ent)?[ -](?:up)?on|blocked[ -]by|depends|dependenc(?:y|ies)|deps|prerequisites?)|after|(?<loose>requires|needs))` +
    '[*_]{0,2}(?<colon> ?:)?[*_]{0,2}(?: |(?<=[:*]))(?:both |(?:the )?completion of )?',
  'gi',
);
const FIRST = new RegExp(RANGE, 'iy');
/** A few words may explain each id, as in "T012 (the model), T013" and "T012 for the model and T013". */
const NEXT = new RegExp(
  String.raw`(?:${AND}|(?<gloss> \([^()]{0,80}\)|(?: [a-z]{1,20}){1,5}?)(?:,? and |, ))${RANGE}`,
  'iy',
);
const SET_OFF = /(?:^|[([,;.|–—]|(?:^| )[-+*]) ?$/;
const ENDED = /^[*_]{0,2}(?:$| ?[)\];|(–—]|[.,](?: |$)| - )/;
/** What goes with a clause that is in brackets, is a sentence, or ends the line. Any other stays in the text. */
const FRAMES = [
  { lead: / ?[*_]{0,2}[([] ?$/, tail: /^[*_]{0,2} ?[)\]][*_]{0,2}/ },
  { lead: /(?<=\.) $/, tail: /^[*_]{0,2}\.(?= )/ },
  { lead: / ?[,;|–—-]? ?$/, tail: /^[*_]{0,2}\.?$/ },
];
/** "No longer depends on T3" and "T5 depends on T3" say nothing of what this task needs. */
const NOT_OURS = /(?:\b(?:not|no|no longer|never|nothing)|n['’]t|\b(?:T|task )\d+[a-z]?) $/i;

/**
 * The dependencies that a line names, and the line without their clauses. `series` has the letters of the file's ids.
 * Below the title a sentence with "after" mostly tells of something else, so there it must stand apart.
 */
export function readClauses(
  line: string,
  series: Set<string>,
  isTitle: boolean,
): { references: Reference[]; rest: string } {
  const text = prose.oneLine(line);
  const references: Reference[] = [];
  let [rest, kept] = ['', 0];
  const isSure = (written: string): boolean =>
    /task/i.test(written) || series.has(seriesOf(idIn(written))) || /^T-?\d/.test(idIn(written));

  for (const { 0: keyword, index, groups = {} } of text.matchAll(KEYWORD)) {
    const before = text.slice(Math.max(0, index - 20), index);
    if (keyword.startsWith('`') || index < kept || NOT_OURS.test(before)) continue;
    const list = readList(text, index + keyword.length, isSure);
    if (!list) continue;
    const isSetOff = SET_OFF.test(before) || groups.colon !== undefined;
    const following = text.slice(list.end, list.end + 6);
    const isEnded = ENDED.test(following);
    const isApart = isSetOff && isEnded;
    const isNumber = /^\d/.test(idIn(list.first));
    const isDependency = isSure(list.first)
      ? isTitle || groups.firm || groups.colon || /\($/.test(before) || (isApart && text[list.end] !== ',')
      : groups.firm
        ? isApart || (isNumber && isEnded && isTitle)
        : isApart && isNumber && !groups.loose;
    if (!isDependency) continue;
    for (const reference of list.references) references.push(reference);

    const frame = FRAMES.find(({ lead, tail }) => lead.test(before) && tail.test(following));
    if (!frame) continue;
    rest += text.slice(kept, index).replace(frame.lead, '');
    kept = list.end + (frame.tail.exec(following)?.[0].length ?? 0);
  }
  return { references, rest: (rest + text.slice(kept)).trim() };
}

function readList(
  text: string,
  start: number,
  isSure: (written: string) => boolean,
): { references: Reference[]; first: string; end: number } | null {
  FIRST.lastIndex = start;
  const [all, first, last] = FIRST.exec(text) ?? [];
  if (all === undefined || first === undefined) return null;
  const references = [toReference(first, last)];
  let end = start + all.length;
  for (;;) {
    NEXT.lastIndex = end;
    const [more, gloss, from, to] = NEXT.exec(text) ?? [];
    if (more === undefined || from === undefined) break;
    const following = text.slice(end + more.length, end + more.length + 6);
    // In "after T3, 5 retries" the number counts something.
    const isCount = !ENDED.test(following) && !/^(?: and | & |,)/.test(following);
    if (!isSure(from) && (gloss !== undefined || isCount)) break;
    references.push(toReference(from, to));
    end += more.length;
  }
  return { references, first, end };
}

function toReference(from: string, to: string | undefined): Reference {
  return { from: idIn(from), to: to === undefined ? null : idIn(to) };
}

function idIn(written: string): string {
  return new RegExp(ID).exec(written.replace(/tasks? ?(?=#|\d|T)/i, ''))?.[0] ?? '';
}
