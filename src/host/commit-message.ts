import { basename } from 'node:path';
import { listed } from '../base/quantities.ts';
import { ledger } from '../engine/findings/ledger.ts';
import { usersCheckoutOf } from '../engine/plan.ts';
import { currentIteration } from '../engine/state/queries.ts';
import type { RunState } from '../engine/state/state.ts';
import { subjectLine } from '../workspace/commits/message.ts';
import { Git } from '../workspace/git/git.ts';
import { STOCK_TASK } from './launch/change.ts';

const SUBJECTS_READ = 30;
const LONGEST_BODY = 2000;
const MOST_FILES = 8;
const TYPED = /^(feat|fix|docs|test|refactor|perf|chore|build|ci|style|revert)(\([^)]*\))?!?: /;
const AREA = /^[\w./-]+: /;
const TYPES: [string, RegExp][] = [
  ['fix', /^(fix|mend|repair|correct|stop|prevent|handle)|\b(bug|crash|fails?|wrong)\b/i],
  ['docs', /^(document|describe|explain)|\breadme\b/i],
  ['test', /^(add |write )?(\w+ )?tests?\b/i],
  ['perf', /^(speed|optimi[sz]e)|\bfaster\b/i],
  ['refactor', /^(refactor|rename|move|extract|simplify|tidy|split|remove)/i],
];

/** A commit message for what a run has done since its last commit: what changed and why, in the style of the project's log. */
export async function proposeMessage(state: RunState): Promise<string> {
  const { plan, additions, landings } = state;
  const paths = (currentIteration(state)?.candidate?.files ?? []).map(({ path }) => path);
  const since = landings.at(-1)?.seq ?? 0;
  const fixed = ledger(state, state.iteration).filter(
    ({ status, finding }) => status === 'fixed' && finding.blocking,
  );
  // A review of commits has only its fixes left to commit, and its task is what those commits said.
  const isTaskDone = since > 0 || plan.pullRequest !== undefined || plan.task.startsWith(STOCK_TASK);
  const mended = since > 0 ? [] : fixed.map(({ finding }) => finding.text.replaceAll(/\s+/g, ' '));
  const names = listed(
    paths.map((path) => basename(path)),
    2,
  );
  const asked = [
    ...(!isTaskDone ? [plan.task] : mended.length > 0 ? [`Fix what the review found in ${names}`] : []),
    ...additions.flatMap(({ id, text }) => (id > since ? text : [])),
  ];

  const [first = `Update ${names}`] = asked;
  const sentence =
    first
      .trim()
      .replace(/^#+\s*/, '')
      .split(/(?<=[.!?])\s|\n/, 1)[0] ?? '';
  const { output } = await new Git(usersCheckoutOf(plan)).attempt([
    'log',
    '--no-merges',
    '--no-show-signature',
    `--max-count=${SUBJECTS_READ}`,
    '--format=%s',
  ]);
  const subject = subjectLine(inStyleOf(output.toString().split('\n').filter(Boolean), sentence, paths));

  const isSaid = subject.toLowerCase().includes(first.trim().toLowerCase().replace(/\.$/, ''));
  const reasons = asked
    .slice(isSaid ? 1 : 0)
    .join('\n\n')
    .trim()
    .slice(0, LONGEST_BODY);
  const findings = mended.slice(0, MOST_FILES).map((text) => `- ${subjectLine(text)}`);
  return [
    subject,
    reasons,
    findings.length > 0 ? ['Mended after review:', ...findings].join('\n') : '',
    since > 0 || plan.change ? '' : `Changes ${listed(paths, MOST_FILES)}.`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

/** Follows what most of the earlier subjects do: a type or an area in front, a capital, and a full stop. */
export function inStyleOf(subjects: string[], sentence: string, paths: string[]): string {
  const mostly = (pattern: RegExp, among = subjects): boolean =>
    among.filter((subject) => pattern.test(subject)).length > among.length / 2;
  const bare = subjects.map((subject) => subject.replace(TYPED, '').replace(AREA, ''));
  const type = TYPES.find(([, words]) => words.test(sentence))?.[0] ?? 'feat';
  const area = paths[0]
    ?.split('/')
    .find((name) => !/^(src|lib|packages|internal|pkg)$/.test(name))
    ?.replace(/\.\w+$/, '');
  const usual = mostly(TYPED) ? `${type}: ` : mostly(AREA) && area ? `${area}: ` : '';
  const prefix = TYPED.test(sentence) ? '' : usual;

  // A name from the code keeps its spelling.
  const words = sentence
    .replace(/\.$/, '')
    .replace(/^\p{L}\p{Ll}*(?=\s)/u, (word) =>
      mostly(/^\p{Ll}/u, bare) ? word.toLowerCase() : word.replace(/^./u, (letter) => letter.toUpperCase()),
    );
  return `${prefix}${words}${mostly(/[^.]\.$/) ? '.' : ''}`;
}
