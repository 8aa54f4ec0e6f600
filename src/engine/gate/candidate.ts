import { CHOICES } from '../questions.ts';
import { ask } from '../scope/ask.ts';
import type { Execution } from '../scope/execution.ts';
import { noticeEdits } from '../scope/operator-edits.ts';
import { authorOf, candidateKey, checkOutput } from '../state/queries.ts';
import type { RunState } from '../state/state.ts';
import type { Candidate } from '../vocabulary.ts';
import { baseOf, type CheckStanding, underStandings } from './baseline.ts';
import { type Checked, checkUntilSettled } from './checks.ts';
import { checkDelivery } from './delivery.ts';
import { gitWarnings, lostWorkWarnings } from './lost-work.ts';

/** What counts as no work. By default, files that are as at the run's start. */
export interface Expectation {
  /** The tree from which this piece of work began. */
  since?: string;
  /** No code was expected. */
  mayBeEmpty?: boolean;
}

/** Makes a candidate of the files as they are. */
export async function examine(
  execution: Execution,
  iteration: number,
  standings: CheckStanding[],
  claim: string,
  { since, mayBeEmpty = execution.state.plan.allowEmptyChange }: Expectation,
): Promise<Candidate> {
  const key = candidateKey(iteration);
  const candidate = await candidateOf(execution, key, iteration, standings, { since });
  if (candidate.empty && !mayBeEmpty) await askAboutEmptyChange(execution, key, claim);
  return candidate;
}

export function takeUnchecked(execution: Execution, iteration: number): Promise<Candidate> {
  return candidateOf(execution, candidateKey(iteration), iteration, [], { isDesign: true });
}

export async function candidateOf(
  execution: Execution,
  key: string,
  iteration: number,
  standings: CheckStanding[],
  { since, isDesign }: { since?: string; isDesign?: boolean } = {},
): Promise<Candidate> {
  const finished = execution.finished<Candidate>(key);
  if (finished) return finished.result;
  return execution.effect(async () => {
    await noticeEdits(execution);
    const candidate = { ...(await makeCandidate(execution, iteration, standings, since)), isDesign };
    execution.record({ type: 'candidate.examined', key, candidate });
    return candidate;
  });
}

async function makeCandidate(
  execution: Execution,
  iteration: number,
  standings: CheckStanding[],
  since: string | undefined,
): Promise<Candidate> {
  const { state } = execution;
  const { workspace } = execution.ports;
  const known = checkOutput(state);
  const { results, snapshot, authoredTree, generated } = await check(execution, iteration, standings, known);
  const position = await workspace.position();
  const upstream = await workspace.baseWithUpstream(position);
  const base = upstream ?? baseOf(state);
  const start = since === undefined || since === baseOf(state).tree ? base.tree : since;

  const files = await workspace.changes(base.tree, snapshot.tree);
  const work = start === base.tree ? files : await workspace.changes(start, snapshot.tree);
  const checks = underStandings(results, standings);
  const delivery = await checkDelivery(execution, { ...snapshot, iteration, files, position, checks });
  // What the checks left behind is not the author's work.
  const isUntouched =
    authoredTree === withOperatorEdits(state, start) ||
    state.iterations.some(({ candidate }) => candidate?.empty && candidate.tree === authoredTree);
  return {
    ...snapshot,
    ...(upstream && { base: upstream }),
    position,
    iteration,
    files,
    checks: delivery.checks,
    rewritten: generated,
    tampering: await workspace.tampering(base.tree, snapshot.tree),
    undelivered: delivery.undelivered,
    warnings: [
      ...(await lostWorkWarnings(execution, snapshot.tree, files, generated)),
      ...delivery.warnings,
      ...gitWarnings(state, position, upstream !== null),
    ],
    empty: isUntouched || work.every(({ path, status }) => status === 'added' && generated.includes(path)),
  };
}

/** A tree, and what the operator changed in it before any role did. */
function withOperatorEdits({ operatorEdits }: RunState, tree: string): string {
  return operatorEdits.reduce(
    (now, { before, after, inReview }) => (before === now && !inReview ? after.tree : now),
    tree,
  );
}

async function check(
  execution: Execution,
  iteration: number,
  standings: CheckStanding[],
  known: string[],
): Promise<Checked> {
  if (standings.length > 0) {
    execution.record({ type: 'checks.started', iteration });
    return checkUntilSettled(execution, iteration, known);
  }
  const snapshot = await execution.ports.workspace.snapshot(`iteration-${iteration}`);
  return { results: [], snapshot, authoredTree: snapshot.tree, generated: known };
}

async function askAboutEmptyChange(execution: Execution, key: string, claim: string): Promise<void> {
  const { role } = authorOf(execution.state);
  await ask(execution, {
    key: `${key}/empty`,
    kind: 'empty-change',
    text: `${role} changed no file.`,
    detail: claim,
    role,
    choices: [CHOICES.sendBack, { id: 'allow', label: 'Have its answer judged as it is' }, CHOICES.stop],
  });
}
