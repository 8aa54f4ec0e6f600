import type { LedgerEntry } from '../../engine/findings/hearing.ts';
import { isOpen, ledger, placeOf } from '../../engine/findings/ledger.ts';
import { judgedIterations } from '../../engine/state/queries.ts';
import type { RunState, TaskRecord } from '../../engine/state/state.ts';
import { taskState } from '../../engine/state/tasks.ts';
import type { ChangedFile, RecordedFinding } from '../../engine/vocabulary.ts';
import { SCRIPTED_NOTICE } from '../plan.ts';
import { capped, literal, section } from '../receipt/markdown.ts';
import type { ReceiptInput } from '../receipt/receipt.ts';
import { taskStanding } from '../tasks.ts';
import { proofHistory, waiverOf } from './finding-facts.ts';
import { resultOf, staleness } from './result.ts';
import { checkLines, extent, testLines, voteLines, warningLines } from './run-facts.ts';
import { shareable } from './shareable.ts';

const MOST_ITEMS = 8;
const MOST_FILES = 10;
const MOST_TASKS = 50;
/** How Enbanc begins the task of a review that was given none. A colleague needs only the commit messages after it. */
const STOCK_OPENING = /^Review the change in .*(\n\nIts commit messages:\n\n)?/;
const LONGEST_TASK = 800;
const LONGEST_CLAIM = 200;

/** The body of a pull request, for a colleague to read in a minute. */
export function brief(input: ReceiptInput): string {
  const { state, candidate } = input;
  const share = shareable(state);
  const safe = (text: string, most?: number): string => literal(share(text), most);
  const list = (lines: string[], most = MOST_ITEMS): string =>
    capped(
      lines.map((line) => safe(line)),
      most,
    );
  // The claim is cut on its own, so that a long one cannot push out what follows it.
  const cite = (finding: RecordedFinding): string =>
    safe(
      [finding.unverified ? '' : placeOf(finding), finding.text].filter(Boolean).join(': '),
      LONGEST_CLAIM,
    );

  const { word, why } = resultOf(input);
  const entries = ledger(state, state.iteration);
  const notice = driftNotice(input);
  const proofs = entries.flatMap(({ finding, proof }) =>
    proof ? `Proof ${safe(proofHistory(proof))}: ${cite(finding)}` : [],
  );
  const waived = entries
    .filter(({ status }) => status === 'waived')
    .map(({ finding }) => `${cite(finding)} — ${safe(waiverOf(state, finding))}`);
  const open = entries.filter(isOpen).map((entry) => `${weightOf(entry)}: ${cite(entry.finding)}`);

  const blocks = [
    `## Enbanc: ${word}`,
    safe(why),
    notice && `> **${safe(notice)}**`,
    state.plan.scripted ? SCRIPTED_NOTICE : '',
    section(
      'Tasks',
      list(
        [...state.tasks.values()].map((task) => taskLine(state, task)),
        MOST_TASKS,
      ),
    ),
    section(
      'What changed',
      safe(state.plan.task.replace(STOCK_OPENING, ''), LONGEST_TASK),
      list(state.additions.map(({ text }) => `Added to the task: ${text}`)),
      state.plan.tasks ? '' : safe(extent(input)),
      list(largestFirst(candidate?.files ?? []).map(fileLine), MOST_FILES),
    ),
    section(
      'Evidence',
      [list(checkLines(input)), list(testLines(input)), capped(proofs, MOST_ITEMS)]
        .filter(Boolean)
        .join('\n'),
    ),
    section(
      'Reviewers',
      list(voteLines(input)) || (state.plan.tasks ? '' : 'No reviewer has voted on these files.'),
    ),
    section(
      'Waived, overridden or allowed',
      [capped(waived, MOST_ITEMS), list(overrides(input)), list(allowances(input))]
        .filter(Boolean)
        .join('\n'),
    ),
    section('Open', capped(open, MOST_ITEMS)),
    section('Warnings', list(warningLines(input))),
    `_Run ${safe(state.id)}${candidate ? `, tree ${safe(candidate.tree.slice(0, 12))}` : ''}. The reviewers are coding agents._`,
  ];
  return blocks.filter(Boolean).join('\n\n');
}

function taskLine(state: RunState, task: TaskRecord): string {
  return `${task.id} ${taskState(state, task)}: ${task.text} (${taskStanding(state, task)})`;
}

function driftNotice(input: ReceiptInput): string {
  // A commit cannot change, so its review does not need the files.
  const isUnknown = input.candidate && !input.changedSince && input.state.plan.change?.head.of !== 'commit';
  return isUnknown ? 'The files could not be compared with those that were judged.' : staleness(input);
}

function largestFirst(files: ChangedFile[]): ChangedFile[] {
  const size = ({ added, removed }: ChangedFile): number => (added ?? 0) + (removed ?? 0);
  return files.toSorted((first, second) => size(second) - size(first));
}

function fileLine({ path, status, renamedFrom, added, removed }: ChangedFile): string {
  const kind = status === 'modified' ? '' : `${renamedFrom ? `renamed from ${renamedFrom}` : status}, `;
  return `${path} (${kind}${added === null ? 'binary' : `+${added} −${removed}`})`;
}

function weightOf({ finding, raisedBy }: LedgerEntry): string {
  const raisers = raisedBy.length > 0 ? ` (${literal(raisedBy.join(', '))})` : '';
  return `${finding.blocking ? '**Blocking**' : 'Minor'}${raisers}`;
}

function overrides({ state }: ReceiptInput): string[] {
  return judgedIterations(state).flatMap(({ number, gate: { override, decision } }) => {
    if (!override) return [];
    const ruling = `would have ${decision.passed ? 'passed' : 'blocked'}: ${decision.explanation}`;
    return `Iteration ${number} was overridden to ${override.passed ? 'pass' : 'fail'}: ${override.reason} (the gate ${ruling})`;
  });
}

function allowances({ events }: ReceiptInput): string[] {
  const allowed = events.flatMap((event) => (event.type === 'operator.allowed' ? event.what : []));
  return [...new Set(allowed)].map((what) => `Allowed by the operator: ${what}`);
}
