import type { Pass } from '../pass.ts';
import { authorOf, candidateKey } from '../queries.ts';
import { CHOICES } from '../questions.ts';
import type { Candidate } from '../vocabulary.ts';
import { ask } from './ask.ts';
import { baseOf, type CheckStanding } from './baseline.ts';
import { type Checked, checkUntilSettled } from './checks.ts';
import { findMishaps } from './mishaps.ts';

/** Makes a candidate of the files as they are. */
export async function examine(
  pass: Pass,
  iteration: number,
  standings: CheckStanding[],
  claim: string,
): Promise<Candidate> {
  const candidate = await candidateOf(pass, iteration, standings);
  if (candidate.empty && !pass.state.plan.allowEmptyChange) {
    await askAboutEmptyChange(pass, candidateKey(iteration), claim);
  }
  return candidate;
}

export function takeUnchecked(pass: Pass, iteration: number): Promise<Candidate> {
  return candidateOf(pass, iteration, []);
}

async function candidateOf(pass: Pass, iteration: number, standings: CheckStanding[]): Promise<Candidate> {
  const key = candidateKey(iteration);
  const finished = pass.finished<Candidate>(key);
  if (finished) return finished.result;
  return pass.effect(async () => {
    const candidate = await makeCandidate(pass, iteration, standings);
    pass.record({ type: 'candidate.examined', key, candidate });
    return candidate;
  });
}

async function makeCandidate(pass: Pass, iteration: number, standings: CheckStanding[]): Promise<Candidate> {
  const { state } = pass;
  const { workspace } = pass.ports;
  const base = baseOf(state);
  const earlier = state.iterations.flatMap(({ candidate }) => candidate ?? []);
  const known = earlier.at(-1)?.rewritten ?? state.baseline?.rewritten ?? [];
  const { results, snapshot, authoredTree, generated } = await check(pass, iteration, standings, known);

  const files = await workspace.changes(base.tree, snapshot.tree);
  const position = await workspace.position();
  // What the checks left behind is not the author's work.
  const isUntouched =
    authoredTree === base.tree || earlier.some(({ empty, tree }) => empty && tree === authoredTree);
  return {
    ...snapshot,
    position,
    iteration,
    files,
    checks: results.map((result, index) => ({ ...result, advisory: standings[index]?.advisory ?? false })),
    rewritten: generated,
    tampering: await workspace.tampering(base.tree, snapshot.tree),
    warnings: await findMishaps(pass, snapshot.tree, files, position),
    empty: isUntouched || files.every(({ path, status }) => status === 'added' && generated.includes(path)),
  };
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
