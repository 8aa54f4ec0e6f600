import { isDeepStrictEqual } from 'node:util';
import { isOpen, ledger } from '../../engine/findings/ledger.ts';
import { ENBANC } from '../../engine/findings/own-findings.ts';
import type { EarlierReview, Plan } from '../../engine/plan.ts';
import { liveIterations } from '../../engine/state/queries.ts';
import type { RunState } from '../../engine/state/state.ts';
import { replyKeyOf } from '../../engine/turn/earlier-reply.ts';
import { listRuns, readRun } from '../../runs/catalog.ts';
import type { RunRecords } from '../../runs/records.ts';

/** A project with more runs than this since the last review of a change has forgotten it. */
const RUNS_SEARCHED = 200;
const MOST_FINDINGS = 500;

/** What a new review takes over from the last one of the same change. */
export function findEarlierReview(plan: Plan): EarlierReview | undefined {
  for (const records of listRuns(plan.repository.root).slice(0, RUNS_SEARCHED)) {
    const state = readIfSound(records);
    const candidate = state && liveIterations(state).findLast((record) => record.candidate)?.candidate;
    if (!state?.change || !candidate || state.plan.change?.name !== plan.change?.name) continue;
    return {
      run: state.id,
      baseTree: state.change.base.tree,
      head: { tree: candidate.tree, commit: candidate.commit },
      findings: [...findingsOf(state, state.change.base.tree), ...leftAside(state)].slice(0, MOST_FINDINGS),
      replies: asksTheSame(state, plan) ? repliesOf(state) : {},
    };
  }
  return undefined;
}

/** Enbanc looks for its own findings again, so of those only the waivers are kept. */
function findingsOf(state: RunState, baseTree: string): EarlierReview['findings'] {
  return ledger(state, state.iteration).flatMap((entry) => {
    const { finding, raisedBy, holders, proof, isPassedOver } = entry;
    const waiver = state.waivers.get(finding.id);
    if (waiver)
      return { finding, raisedBy, baseTree, waiver: { reason: waiver.reason, isFalse: waiver.isFalse } };
    const reviewers = holders.filter((role) => role !== ENBANC);
    if (!isOpen(entry) || !finding.blocking || isPassedOver || reviewers.length === 0) return [];
    const isProved = proof?.first.outcome === 'reproduced';
    return { finding, raisedBy: reviewers, baseTree, proof: isProved ? proof : undefined };
  });
}

/** What a narrower review had no use for still concerns the next wide one. */
function leftAside({ plan, findings }: RunState): EarlierReview['findings'] {
  return plan.earlier?.findings.filter(({ finding }) => !findings.has(finding.id)) ?? [];
}

/** Whether the judges' briefs would differ in nothing but the files. */
function asksTheSame({ plan: earlier, additions }: RunState, plan: Plan): boolean {
  const asked = ({ protocol, task, settings, checks, skills, sources, seats }: Plan): unknown =>
    JSON.parse(
      JSON.stringify([
        protocol,
        task,
        settings,
        checks,
        skills,
        sources,
        seats.map(({ role, kind, focus }) => [role, kind, focus]),
      ]),
    );
  return additions.length === 0 && isDeepStrictEqual(asked(earlier), asked(plan));
}

function repliesOf({ turns, steps }: RunState): EarlierReview['replies'] {
  const standing = turns.filter(
    (turn) => turn.review && turn.result !== null && steps.get(turn.key)?.turn === turn,
  );
  return Object.fromEntries(
    standing.map(({ key, agent, model, result, review }) => {
      // A place may have been given as a path in that run's copy.
      const { findings } = result as { findings?: unknown };
      const placed = Array.isArray(findings) && {
        findings: findings.map((finding, index) => ({ ...finding, file: review?.findings[index]?.file })),
      };
      const text =
        typeof result === 'string'
          ? result
          : JSON.stringify({ ...(result as object), ...placed, rulings: review?.rulings });
      return [replyKeyOf(key), { agent, model, text }];
    }),
  );
}

function readIfSound(records: RunRecords): RunState | null {
  try {
    return readRun(records);
  } catch {
    return null;
  }
}
