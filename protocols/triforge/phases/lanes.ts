import type { Candidate } from 'enbanc';
import { laneBrief } from '../briefs.ts';
import { laneFile } from '../ops/documents.ts';
import { laneFileName } from '../ops/folder.ts';
import { checkpoint, writeFiles } from '../ops/keeping.ts';
import { type LaneReply, laneSchema } from '../replies.ts';
import { gapIn, hearingOf, type Lane, type LaneReview, toReview } from '../rules/convergence.ts';
import { benchOf, nameOf, playerAt } from '../rules/pairing.ts';
import { type Cycle, isWork, type Stint } from '../sprint.ts';

/** All lanes review the candidate at once, and none sees another's review. */
export async function hearLanes(stint: Stint, candidate: Candidate): Promise<Cycle> {
  const { sprint, iteration } = stint;
  const { lanes, mode } = sprint.settings;
  const reviews = await Promise.all(lanes.map((lane) => hearLane(stint, lane, candidate)));
  const cycle = { ...hearingOf(reviews), dispositions: [] };
  sprint.cycles.push(cycle);

  const key = `${iteration.number}/lanes`;
  const files = reviews.map((review) => [laneFileName(review.lane), laneFile(review, candidate, mode)]);
  await writeFiles(sprint, `${key}/files`, Object.fromEntries(files));
  await checkpoint(sprint, `${key}/heard`);
  return cycle;
}

/**
 * The architecture lane is the analyst's, and the others are dealt round the reviewer's agents. A lane keeps its
 * seat, with any reassignment or fallback, until its role is given to another.
 */
export async function seatLanes({ sprint, iteration }: Stint): Promise<void> {
  const { run, settings, dealt } = sprint;
  const key = `${iteration.number}/lanes`;
  const benches = await run.step(key, ({ seat }) => ({
    analyst: benchOf(seat('analyst')),
    reviewer: benchOf(seat('reviewer')),
  }));
  for (const [place, lane] of settings.lanes.entries()) {
    const bench = lane === 'architecture' ? benches.analyst : benches.reviewer;
    const player = playerAt(bench, place);
    if (dealt.get(lane) === nameOf(player)) continue;
    dealt.set(lane, nameOf(player));
    await run.seat(`${key}/${lane}`, { role: lane, like: 'reviewer', player, fallback: bench.fallback });
  }
}

async function hearLane({ sprint, iteration }: Stint, lane: Lane, candidate: Candidate): Promise<LaneReview> {
  const changed = candidate.files.map(({ path }) => path).filter((path) => isWork(sprint, path));
  const reviewed = await iteration.review(lane, candidate, {
    job: 'lane',
    brief: laneBrief(sprint, lane, candidate),
    schema: laneSchema,
    toReview: (reply: LaneReply) => toReview(reply, sprint.settings.mode, gapIn(reply, changed) === null),
    dispensable: false,
  });
  if (!reviewed) return { lane, summary: '', findings: [], review_scope: [], gap: 'no review' };
  return { ...reviewed.reply, lane, gap: gapIn(reviewed.reply, changed) };
}
