import type { Pass } from '../pass.ts';
import { authorOf, candidateKey, checkOutput } from '../queries.ts';
import { CHOICES } from '../questions.ts';
import type { RunState } from '../state.ts';
import type { Candidate } from '../vocabulary.ts';
import { ask } from './ask.ts';
import { baseOf, type CheckStanding, underStandings } from './baseline.ts';
import { type Checked, checkUntilSettled } from './checks.ts';
import { checkDelivery } from './delivery.ts';
import { gitWarnings, lostWorkWarnings } from './lost-work.ts';
import { noticeEdits } from './operator-edits.ts';

/** What counts as no work. By default, files that are as at the run's start. */
export interface Expectation {
  /** The tree from which this piece of work began. */
  since?: string;
  /** No code was expected. */
  mayBeEmpty?: boolean;
}

/** Makes a candidate of the files as they are. */
export async function examine(
  pass: Pass,
  iteration: number,
  standings: CheckStanding[],
  claim: string,
  { since, mayBeEmpty = pass.state.plan.allowEmptyChange }: Expectation,
): Promise<Candidate> {
  const key = candidateKey(iteration);
  const candidate = await candidateOf(pass, key, iteration, standings, { since });
  if (candidate.empty && !mayBeEmpty) await askAboutEmptyChange(pass, key, claim);
  return candidate;
}

export function takeUnchecked(pass: Pass, iteration: number): Promise<Candidate> {
  return candidateOf(pass, candidateKey(iteration), iteration, [], { isDesign: true });
}

export async function candidateOf(
  pass: Pass,
  key: string,
  iteration: number,
  standings: CheckStanding[],
  { since, isDesign }: { since?: string; isDesign?: boolean } = {},
): Promise<Candidate> {
  const finished = pass.finished<Candidate>(key);
  if (finished) return finished.result;
  return pass.effect(async () => {
    await noticeEdits(pass);
    const candidate = { ...(await makeCandidate(pass, iteration, standings, since)), isDesign };
    pass.record({ type: 'candidate.examined', key, candidate });
    return candidate;
  });
}

async function makeCandidate(
  pass: Pass,
  iteration: number,
  standings: CheckStanding[],
  since: string | undefined,
): Promise<Candidate> {
  const { state } = pass;
  const { workspace } = pass.ports;
  const known = checkOutput(state);
  const { results, snapshot, authoredTree, generated } = await check(pass, iteration, standings, known);
  const position = await workspace.position();
  const upstream = await workspace.baseWithUpstream(position);
  const base = upstream ?? baseOf(state);
  const start = since === undefined || since === baseOf(state).tree ? base.tree : since;

  const files = await workspace.changes(base.tree, snapshot.tree);
  const work = start === base.tree ? files : await workspace.changes(start, snapshot.tree);
  const checks = underStandings(results, standings);
  const delivery = await checkDelivery(pass, { ...snapshot, iteration, files, position, checks });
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
      ...(await lostWorkWarnings(pass, snapshot.tree, files, generated)),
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
  pass: Pass,
  iteration: number,
  standings: CheckStanding[],
  known: string[],
): Promise<Checked> {
  if (standings.length > 0) {
    pass.record({ type: 'checks.started', iteration });
    return checkUntilSettled(pass, iteration, known);
  }
  const snapshot = await pass.ports.workspace.snapshot(`iteration-${iteration}`);
  return { results: [], snapshot, authoredTree: snapshot.tree, generated: known };
}

async function askAboutEmptyChange(pass: Pass, key: string, claim: string): Promise<void> {
  const { role } = authorOf(pass.state);
  await ask(pass, {
    key: `${key}/empty`,
    kind: 'empty-change',
    text: `${role} changed no file.`,
    detail: claim,
    role,
    choices: [CHOICES.sendBack, { id: 'allow', label: 'Have its answer judged as it is' }, CHOICES.stop],
  });
}
