import {
  type Candidate,
  type Ending,
  prompts,
  prose,
  type Review,
  type Round,
  type Run,
  type Seat,
} from 'enbanc';
import { actorBrief, judgeBrief } from '../tribunal/briefs.ts';
import type { JudgedRound } from '../tribunal/digest.ts';
import type { JudgeType } from '../tribunal/jury.ts';
import { type Verdict, verdictSchema } from '../tribunal/replies.ts';
import { type Settings, settingsSchema } from '../tribunal/settings.ts';
import { type Pool, pool, withReasonToBlock } from './pool.ts';

/** The files of each part of a change, and those that no part has. */
interface Division {
  parts: string[][];
  unread: string[];
}

/** The jury reviews the change. While rounds are left, the actor mends what it found, and it reviews again. */
export async function play(run: Run): Promise<Ending> {
  const { task, checks } = run;
  const settings = settingsSchema.parse(run.settings);
  let previous: JudgedRound | null = null;

  for await (const round of run.rounds()) {
    const brief = actorBrief({ task, settings, checks, iteration: round.number, previous });
    if (previous || !run.change) await round.turn('actor', () => brief);
    const candidate = await round.candidate();
    const { decision, ballots } = await reviewWhole(round, settings, candidate);

    const gate = await round.gate(candidate, decision);
    if (gate.passed) return gate;
    previous = { candidate, ballots, meta: null, decision: gate.decision, override: gate.override };
  }
}

/** Every judge reads every part, one after the other. */
async function reviewWhole(round: Round, settings: Settings, candidate: Candidate): Promise<Pool> {
  if (!round.isWorthJudging(candidate)) return pool([], [], []);
  const { parts, unread } = await divide(round, candidate);
  const jury = round.panel('jury');
  const reviews = await Promise.all(
    jury.map(async (seat) => {
      const given: (Review<Verdict | null> | null)[] = [];
      for (const index of parts.keys())
        given.push(await judge(round, settings, candidate, seat, parts, index));
      return given;
    }),
  );
  const skipped = parts.filter((_, index) => reviews.every((given) => given[index] === null)).flat();
  const warnings =
    unread.length > 0 ? [`No judge was shown ${prose.listed(unread, 20)}: binary, or written by tools.`] : [];
  return pool(
    jury.flatMap((seat, index) => (reviews[index] ?? []).map((review) => ({ seat, review }))),
    skipped,
    warnings,
  );
}

function divide(round: Round, candidate: Candidate): Promise<Division> {
  return round.step('divide', async (world) => {
    const { parts } = prompts.splitDiff(await world.diff(round.base.tree, candidate.tree));
    const shown = new Set(parts.flatMap(({ files }) => files));
    return {
      // A change to nothing but a lockfile still needs a judge.
      parts: parts.length > 0 ? parts.map(({ files }) => files) : [[]],
      unread: candidate.files.flatMap(({ path }) => (shown.has(path) ? [] : path)),
    };
  });
}

function judge(
  round: Round,
  settings: Settings,
  candidate: Candidate,
  { role, kind }: Seat,
  parts: string[][],
  index: number,
): Promise<Review<Verdict | null> | null> {
  const part =
    parts.length > 1 ? { number: index + 1, of: parts.length, files: parts[index] ?? [] } : undefined;
  const work = {
    task: round.task,
    settings,
    candidate,
    actorOutput: null,
    judgeType: kind as JudgeType,
    part,
  };
  // The engine answers for a judge that is blocked in a headless review, so there may be no verdict.
  return round.reviewBy<Verdict>(
    role,
    candidate,
    ({ diff }) =>
      judgeBrief({
        ...work,
        scoresAll: false,
        diff: part ? (prompts.splitDiff(diff).parts[index]?.diff ?? '') : diff,
      }),
    {
      job: 'judge',
      reply: verdictSchema(settings.rubric),
      toReview: (verdict) => withReasonToBlock(settings.rubric, verdict),
      part: part && { number: part.number, files: part.files },
      maySkip: true,
    },
  );
}
