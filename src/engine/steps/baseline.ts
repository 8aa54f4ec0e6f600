import type { Pass } from '../pass.ts';
import { CHOICES } from '../questions.ts';
import type { RunState } from '../state.ts';
import type { Base, Candidate, CheckResult } from '../vocabulary.ts';
import { ask } from './ask.ts';

export interface CheckStanding {
  command: string;
  /** It failed before any agent had touched the work. */
  redAtStart: boolean;
  /** The operator ruled that it does not block the gate. */
  advisory: boolean;
}

/** Snapshots where the run starts and runs the checks there, so that old failures are not blamed on the author. */
export async function establishBase(pass: Pass): Promise<CheckStanding[]> {
  const { state, ports } = pass;
  await pass.effect(async () => {
    if (!state.base) pass.record({ type: 'base.taken', base: await takeBase(pass) });
    if (state.baseline || state.plan.checks.length === 0) return;
    pass.record({ type: 'checks.started', iteration: 0 });
    pass.record({
      type: 'baseline.checked',
      ...(await ports.workspace.checkBaseline(baseOf(state), pass.signal)),
    });
  });
  const standings: CheckStanding[] = [];
  for (const [index, check] of (state.baseline?.checks ?? []).entries()) {
    const advisory = !check.passed && (await isAdvisory(pass, check, `baseline/${index + 1}`));
    standings.push({ command: check.command, redAtStart: !check.passed, advisory });
  }
  return standings;
}

export function baseOf(state: RunState): Base {
  if (!state.base) throw new Error('The run has no base yet.');
  return state.base;
}

export function underStandings(results: CheckResult[], standings: CheckStanding[]): Candidate['checks'] {
  return results.map((result, index) => ({ ...result, advisory: standings[index]?.advisory ?? false }));
}

async function takeBase(pass: Pass): Promise<Base> {
  const { workspace } = pass.ports;
  const now = { ...(await workspace.snapshot('base')), position: await workspace.position() };
  const inherited = pass.state.plan.base;
  if (!inherited) return now;
  try {
    await workspace.changes(inherited.commit, now.tree);
    return inherited;
  } catch {
    const text =
      'The snapshot from which this work began is gone, so only what changes from now on is judged.';
    pass.record({ type: 'warning.raised', text });
    return now;
  }
}

async function isAdvisory(pass: Pass, check: CheckResult, key: string): Promise<boolean> {
  const { state } = pass;
  const wasPut = state.steps.has(key) || state.questions.some((question) => question.key === key);
  const audience = pass.ports.audience();
  // Once work has begun without an answer, the question was settled by assuming `mend`.
  const assumesMend = audience === 'headless' || audience === 'waiting' || state.iterations.length > 0;
  if (!wasPut && assumesMend) return false;
  const { choice } = await ask(pass, {
    key,
    kind: 'baseline',
    text: `"${check.command}" fails before any work is done (${check.ending}). Is mending it part of the task?`,
    detail: check.output,
    role: null,
    choices: [
      { id: 'mend', label: 'Yes: it must pass' },
      { id: 'advisory', label: 'No: show it, but do not let it block' },
      CHOICES.stop,
    ],
  });
  return choice === 'advisory';
}
