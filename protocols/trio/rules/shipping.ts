import { blockingIssuesIn, criteriaIn, hasEvidence } from '../mailbox/criteria.ts';
import { proseOf, sectionText } from '../mailbox/markdown.ts';
import { quoted } from '../mailbox/problem.ts';
import { conditionIn, rulingIn } from '../mailbox/verdict.ts';

const HUMAN_TAG = /\bverify[\s*`]*:[\s*`]*human\b|^[\W_]*mode[\s*`]*:[\s*`]*human-gate\b/i;
const NO_HUMAN_TAG =
  /\b(no|without)[\s*`]+verify|\b(no|none|nothing)\b.{0,40}\b(criteri\w+|tagged|marked)\b.{0,30}\bverify|\bno\b.{0,30}verify\W+human\W+(criteri|item|check|tag)|\b(none|nothing) (needs|requires)\W+verify|human\W+(criteria\W+)?(none|n\/a)\W*$/i;
const CRITERION_ID = /^[\s|*+-]*(?:\[.\] )?\**([A-Z]{1,3}-?\d{1,3})\b/;

/** What a verdict or a slice's grade itself holds against shipping. */
export function objectionsIn(verdict: string): string[] {
  const beside = (line: number, what: string): string =>
    `VERDICT.md, line ${line}: SHIP cannot stand beside ${what}.`;
  const prose = proseOf(verdict);
  const reservations = prose.flatMap(({ number, text }) => {
    const word = rulingIn(text)?.word;
    if (word && word !== 'SHIP') return beside(number, `the second verdict ${quoted(text)}`);
    return conditionIn(text) ? beside(number, `the condition ${quoted(text)}`) : [];
  });
  return [
    ...reservations,
    ...criteriaIn(verdict)
      .filter(({ result }) => result !== 'passed')
      .map(({ line, result, text }) => beside(line, `the ${result} ${quoted(text)}`)),
    ...blockingIssuesIn(verdict).map(({ number, text }) =>
      beside(number, `the blocking issue ${quoted(text)}`),
    ),
  ];
}

/** The evidence and the criteria that a SHIP of the whole goal lacks. */
export function gapsIn(verdict: string, plan: string): string[] {
  const criteria = criteriaIn(verdict);
  if (criteria.length === 0 || !hasEvidence(verdict)) {
    return [
      'SHIP needs evidence. Under "## Criteria results", give each as "- <criterion>: PASS — <what you ran, and what it showed>".',
    ];
  }
  // Criteria are matched by ids such as AC1, and only if the verdict uses at least one of the plan's.
  const planned = sectionText(plan, /^acceptance/i)
    .split('\n')
    .flatMap((line) => CRITERION_ID.exec(line)?.[1] ?? []);
  const unnamed = planned.filter((id) => !new RegExp(`\\b${id}\\b`).test(verdict));
  if (unnamed.length === planned.length) return [];
  return unnamed.map((id) => `SHIP needs a result for the criterion ${id} of PLAN.md.`);
}

/** The first line that leaves a check to a person. */
export function humanCheckIn(...documents: string[]): string | null {
  const lines = documents.flatMap(proseOf).map(({ text }) => text);
  return lines.find((line) => HUMAN_TAG.test(line) && !NO_HUMAN_TAG.test(line)) ?? null;
}
