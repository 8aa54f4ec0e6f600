import type { Ruling } from '../../../engine/vocabulary.ts';
import { sectionsIn } from './markdown.ts';

const RULING =
  /^[\s|]*(?:[-*+]|\d+[.)])?[\s[]*(\w[\w.-]*?)[\]\s:|—–]+(?:-\s)?((?:still )?(?:stands|open)|closed|fixed|resolved|no longer stands|does not stand)\b[\s:|.,—–-]*(.*)$/i;

/** The lines under `## Rulings`, such as `- f-1a2b: closed — it is handled now`. Any other line rules on nothing. */
export function rulingsIn(verdict: string): Ruling[] {
  const lines = sectionsIn(verdict, /^rulings?\b/i).flatMap((section) => section.lines);
  return lines.flatMap(({ text }) => {
    const [, id, word = '', why] = RULING.exec(text.replaceAll(/\*\*|`/g, '')) ?? [];
    return id ? { id, stands: /^(still|stands|open)/i.test(word), why } : [];
  });
}
