import type { Pass } from '../pass.ts';
import { authorOf, candidateKey } from '../queries.ts';
import { CHOICES } from '../questions.ts';
import type { Candidate } from '../vocabulary.ts';
import { ask } from './ask.ts';
import { baseOf, type CheckStanding } from './baseline.ts';

/** Makes a candidate of the files as they are. */
export async function examine(
  pass: Pass,
  iteration: number,
  standings: CheckStanding[],
  claim: string,
): Promise<Candidate> {
  const candidate = await candidateOf(pass, iteration, standings);
  if (candidate.empty && !pass.state.plan.allowEmptyChange)
    await askAboutEmptyChange(pass, candidateKey(iteration), claim);
  return candidate;
}

export function snapshot(pass: Pass, iteration: number): Promise<Candidate> {
  return candidateOf(pass, iteration, []);
}

async function candidateOf(pass: Pass, iteration: number, standings: CheckStanding[]): Promise<Candidate> {
  const key = candidateKey(iteration);
  const finished = pass.finished<Candidate>(key);
  if (finished) return finished.result;
  return pass.effect(async () => {
    const candidate = await checkAndSnapshot(pass, iteration, standings);
    pass.record({ type: 'candidate.examined', key, candidate });
    return candidate;
  });
}

async function checkAndSnapshot(
  pass: Pass,
  iteration: number,
  standings: CheckStanding[],
): Promise<Candidate> {
  const { state } = pass;
  const { workspace } = pass.ports;
  const base = baseOf(state);
  const hasChecks = standings.length > 0;

  if (hasChecks) pass.record({ type: 'checks.started', iteration });
  const treeBeforeChecks = hasChecks ? await workspace.currentTree() : null;
  const results = hasChecks ? await workspace.runChecks(pass.signal) : [];
  // Checks may rewrite files, and the judges must see what would be shipped.
  const taken = await workspace.snapshot(`iteration-${iteration}`);
  const authored = treeBeforeChecks ?? taken.tree;
  const writtenNow = authored === taken.tree ? [] : await workspace.changes(authored, taken.tree);

  const earlier = state.iterations.flatMap(({ candidate }) => candidate ?? []);
  const knownRewritten = earlier.at(-1)?.rewritten ?? state.baseline?.rewritten ?? [];
  return {
    ...taken,
    iteration,
    files: await workspace.changes(base.tree, taken.tree),
    checks: results.map((result, index) => ({ ...result, advisory: standings[index]?.advisory ?? false })),
    rewritten: [...new Set([...knownRewritten, ...writtenNow.map(({ path }) => path)])],
    tampering: await workspace.tampering(base.tree, taken.tree),
    // What the checks left behind on an empty candidate is not the author's work either.
    empty: authored === base.tree || earlier.some(({ empty, tree }) => empty && tree === authored),
  };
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
