import { citeFinding } from '../findings/ledger.ts';
import { hasRedProof } from '../findings/proofs.ts';
import { CHOICES, type Question } from '../questions.ts';
import { ask } from '../scope/ask.ts';
import type { Execution } from '../scope/execution.ts';
import { seatOf } from '../state/queries.ts';
import type { RunState } from '../state/state.ts';
import type { Candidate } from '../vocabulary.ts';
import { earlierCandidates, type Taken } from './history.ts';

const LONGEST_REASON = 2000;

/**
 * The red proofs that the author does not accept: it says so, or it has been told of one and has changed nothing.
 * Each is put to the operator once.
 */
export function findDisputes(
  state: RunState,
  candidate: Pick<Candidate, 'tree' | 'checks'> & Taken,
): Candidate['disputes'] {
  const earlier = earlierCandidates(state, candidate);
  const asked = new Set(earlier.flatMap(({ disputes = [] }) => disputes.map(({ id }) => id)));
  const { worktree } = candidate;
  const turns = worktree
    ? state.turns.filter((turn) => turn.worktree === worktree.name).slice(-1)
    : state.turns.filter(({ iteration }) => iteration === candidate.iteration);
  const said = turns
    .filter(({ role }) => seatOf(state, role).part === 'author')
    .flatMap(({ result }) => textsIn(result));
  const lines = said.flatMap((text) => text.split('\n'));
  const isUnchanged = earlier.at(-1)?.tree === candidate.tree;

  const disputes = [...new Set(state.proofRuns.map(({ id }) => id))]
    .filter((id) => hasRedProof(candidate, id) && !asked.has(id))
    .flatMap((id) => {
      const line = lines.find(
        (text) => /(?<!(not|n['’]t|never|no) )\bdisputed?\b/i.test(text) && text.includes(id),
      );
      if (line === undefined && !isUnchanged) return [];
      return {
        id,
        reason: (line ?? `It changed no file, and said: ${said.join('\n')}`).slice(0, LONGEST_REASON),
      };
    });
  return disputes.length > 0 ? disputes : undefined;
}

/** Asks the operator about each of a candidate's disputes. A waiver has the candidate examined again. */
export async function askAboutDisputes(
  execution: Execution,
  key: string,
  candidate: Candidate,
  author: string | null = null,
): Promise<void> {
  for (const { id, reason } of candidate.disputes ?? []) {
    const finding = execution.state.findings.get(id);
    const proof = candidate.checks.find((check) => hasRedProof({ checks: [check] }, id));
    await ask(execution, {
      key: `${key}/disputed/${id}`,
      kind: 'disputed',
      text: `The author disputes a finding whose proof still fails: ${finding ? citeFinding(finding) : id}`,
      detail: `${reason}\n\n${proof?.output}`,
      role: author,
      choices: [
        { id: 'uphold', label: 'The finding stands: the author must mend it' },
        { id: 'waive', label: 'The author is right: waive it' },
        CHOICES.stop,
      ],
    });
  }
}

/** The id of the finding that such a question is about. */
export function disputedIn({ key }: Question): string {
  return key.slice(key.lastIndexOf('/') + 1);
}

function textsIn(reply: unknown): string[] {
  if (typeof reply === 'string') return [reply];
  return typeof reply === 'object' && reply !== null ? Object.values(reply).flatMap(textsIn) : [];
}
