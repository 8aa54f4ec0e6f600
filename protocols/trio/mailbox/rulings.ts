import { type Ruling, replies } from 'enbanc';
import { sectionsIn } from './markdown.ts';

const RULING = /^[\s|]*(?:[-*+]|\d+[.)])?[\s[]*(\w[\w.-]*?)(?:\s*[\]:|—–]|\s-\s|\s(?=\w))[\s:|—–-]*(.+)$/;
const CLOSED =
  /^(closed|fixed|resolved|no longer stands|does not stand)\b([^—–|.;:]*?)(?:\s-\s|[—–|.;:]|$)\s*(.*)/i;
const OPEN =
  /\b(stands|open|not (fixed|closed|resolved)|unfixed|unresolved|partial(ly)?|partly|remains|still)\b/i;
const NO_ID = /^(id|finding|notes?|none|no|nothing|all|the)$/i;

/** The lines under `## Rulings`, such as `- f-1a2b: closed — it is handled now`. One that hedges upholds its finding. */
export function rulingsIn(verdict: string): Ruling[] {
  const lines = sectionsIn(verdict, /^rulings?\b/i).flatMap((section) => section.lines);
  return lines.flatMap(({ text }) => {
    const line = text.replaceAll(/\*\*|`/g, '');
    const [, id, said = ''] = RULING.exec(line) ?? [];
    if (id === undefined || NO_ID.test(id)) return [];
    const [, closing, rest = '', why] = CLOSED.exec(said) ?? [];
    const isClosed =
      closing !== undefined && !replies.isConditional(rest) && !OPEN.test(rest) && !rest.includes('?');
    // Prose that goes on from an item is no item of its own.
    const isItem = isClosed || /^\s?([-*+|[]|\d+[.)]|\S+:)/.test(line);
    return isItem ? { id, stands: !isClosed, why: isClosed ? why : said } : [];
  });
}
