import { listed } from '../../base/quantities.ts';
import type { CheckResult, CheckStanding } from '../evidence-vocabulary.ts';
import type { EventBody } from '../journal/events.ts';
import { CHOICES } from '../questions.ts';
import { ask } from '../scope/ask.ts';
import type { Execution } from '../scope/execution.ts';
import { BASELINE_KEY, pathsOf } from '../state/queries.ts';
import type { RunState } from '../state/state.ts';
import type { Base, Candidate } from '../vocabulary.ts';

/** Snapshots where the run starts and runs the checks there, so that old failures are not blamed on the author. */
export async function establishBase(execution: Execution): Promise<CheckStanding[]> {
  const { state, ports } = execution;
  const prepare = async (): Promise<void> => {
    if (!state.base) execution.record({ type: 'base.taken', base: await takeBase(execution) });
    if (state.plan.change && !state.change) execution.record(await takeChange(execution));
    if (state.baseline || state.plan.checks.length === 0) return;
    // No author will work meanwhile, so the reviewers' copies are made beside the checks.
    if (state.change) ports.workspace.warmCopies();
    execution.record({ type: 'checks.started', iteration: 0 });
    const { lacks, ...baseline } = await ports.workspace.checkBaseline(execution.signal);
    const lacking = lacks.length > 0 ? `lacks ${listed(lacks)}` : 'is in another folder';
    const warnings = (baseline.redInCopies ?? []).map((command): EventBody => {
      const text = `"${command}" is green in your checkout and red in a copy of it, which ${lacking}. Reviewers are told so.`;
      return { type: 'warning.raised', text };
    });
    execution.record({ type: 'baseline.checked', ...baseline }, ...warnings);
  };
  const lacksBase = !state.base || (state.plan.change && !state.change);
  if (lacksBase || (!state.baseline && state.plan.checks.length > 0)) await execution.effect(prepare);

  const standings: CheckStanding[] = [];
  for (const [index, check] of (state.baseline?.checks ?? []).entries()) {
    const key = `baseline/${index + 1}`;
    const choice = check.passed ? null : await askAbout(execution, check, key);
    if (choice === CHOICES.retry.id)
      execution.restart({
        type: 'steps.superseded',
        keys: [key, BASELINE_KEY],
        why: 'the checks are tried again',
      });
    const advisory = choice === 'advisory';
    standings.push({ command: check.command, redAtStart: !check.passed, advisory });
  }
  return standings;
}

export function baseOf(state: RunState): Base {
  if (!state.base) throw new Error('The run has no base yet.');
  return state.base;
}

/** What the work is compared with, and whose checks, guides and agents' files count: in a review, the change's own base. */
export function judgedBaseOf(state: RunState): Base {
  return { ...baseOf(state), ...state.change?.base };
}

export function underStandings(results: CheckResult[], standings: CheckStanding[]): Candidate['checks'] {
  return results.map((result, index) => ({ ...result, advisory: standings[index]?.advisory ?? false }));
}

async function takeBase(execution: Execution): Promise<Base> {
  const { workspace } = execution.ports;
  const inherited = execution.state.plan.base && (await workspace.takeBase(execution.state.plan.base));
  if (inherited) return inherited;
  if (execution.state.plan.base) {
    const text =
      'The snapshot from which this work began is gone, so only what changes from now on is judged.';
    execution.record({ type: 'warning.raised', text });
  }
  return (await workspace.takeBase(null)) as Base;
}

/** An earlier finding concerns a change that has the same base, or that changes its file. */
async function takeChange({ state, ports }: Execution): Promise<EventBody> {
  const { base, head, earlierTree } = await ports.workspace.takeChange();
  const { findings = [] } = state.plan.earlier ?? {};
  const { tree } = head ?? baseOf(state);
  const paths = new Set(findings.length > 0 ? pathsOf(await ports.workspace.changes(base.tree, tree)) : []);
  const carried = findings.flatMap(({ finding: { id, file }, baseTree }) =>
    baseTree === base.tree || file === undefined || paths.has(file) ? id : [],
  );
  // With the earlier files gone, none counts as changed, so only a ruling closes a finding.
  return { type: 'change.taken', base, head, carried, earlierTree: earlierTree ?? tree };
}

async function askAbout(execution: Execution, check: CheckResult, key: string): Promise<string> {
  const { state } = execution;
  const wasPut = state.steps.has(key) || state.questions.some((question) => question.key === key);
  const isHeadless = ['headless', 'waiting'].includes(execution.ports.audience());
  // Once work has begun without an answer, the question was settled by assuming `mend`.
  const assumesMend =
    (isHeadless && (!check.cannotStart || state.change !== null)) || state.iterations.length > 0;
  if (!wasPut && assumesMend) return 'mend';

  const trouble = check.cannotStart
    ? `cannot start: ${check.cannotStart}`
    : `fails before any work is done (${check.ending})`;
  const { choice } = await ask(execution, {
    key,
    kind: 'baseline',
    text: `"${check.command}" ${trouble}. Is mending it part of the task?`,
    detail: check.output,
    role: null,
    choices: [
      { id: 'mend', label: 'Yes: it must pass' },
      { id: 'advisory', label: 'No: show it, but do not let it block' },
      { ...CHOICES.retry, label: 'No: I have seen to it, so try again' },
      CHOICES.stop,
    ],
  });
  return choice;
}
