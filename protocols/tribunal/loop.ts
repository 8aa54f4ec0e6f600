import type { Candidate, Ending, Round, Run, Seat } from 'enbanc';
import { actorBrief, judgeBrief, metaBrief } from './briefs.ts';
import type { JudgedRound } from './digest.ts';
import type { JudgeType } from './jury.ts';
import { type MetaReply, metaReview, metaSchema, verdictReview, verdictSchema } from './replies.ts';
import { type Ballot, decide } from './rules/decision.ts';
import { type Settings, settingsSchema } from './settings.ts';

/** What the reviewers of one round are shown. */
interface Work {
  task: string;
  settings: Settings;
  candidate: Candidate;
  actorOutput: string;
}

/** For a protocol that comes to Tribunal's loop with work in the files. */
interface Opening {
  /** The seat that mends it. */
  actor?: string;
  /** Puts it there, in place of the actor's first turn, and returns what its author said of it. */
  firstWork?(round: Round): Promise<string>;
}

/** Actor, jury, meta-judge, gate; and back to the actor with feedback until the gate passes. */
export async function play(run: Run, { actor = 'actor', firstWork }: Opening = {}): Promise<Ending> {
  const { task, checks } = run;
  const settings = settingsSchema.parse(run.settings);
  let previous: JudgedRound | null = null;

  for await (const round of run.rounds()) {
    const brief = actorBrief({ task, settings, checks, iteration: round.number, previous });
    const actorOutput: string = await (firstWork && !previous
      ? firstWork(round)
      : round.turn(actor, () => brief));
    const candidate = await round.candidate();
    const work = { task, settings, candidate, actorOutput };

    const jury = round.isWorthJudging(candidate) ? round.panel('jury') : [];
    const ballots = await Promise.all(jury.map((seat) => judge(round, seat, work)));
    const meta = jury.length > 0 ? await reviewJury(round, ballots, work) : null;

    const gate = await round.gate(candidate, decide(settings, ballots, meta));
    if (gate.passed) return gate;
    previous = { candidate, ballots, meta, decision: gate.decision, override: gate.override };
  }
}

async function judge(round: Round, { role, kind }: Seat, work: Work): Promise<Ballot> {
  const judgeType = kind as JudgeType;
  // A specialist may keep to its own criteria, as long as a standard judge covers the rest.
  const scoresAll = judgeType === 'standard' || round.panel('jury').every((seat) => seat.kind !== 'standard');
  const review = await round.reviewBy(
    role,
    work.candidate,
    ({ diff }) => judgeBrief({ ...work, judgeType, scoresAll, diff }),
    {
      job: 'judge',
      reply: verdictSchema(work.settings.rubric, scoresAll),
      toReview: verdictReview,
      maySkip: true,
    },
  );
  if (!review?.excused) return { role, judgeType, verdict: review?.reply ?? null };
  return { role, judgeType, verdict: { ...review.reply, passed: true }, excused: true };
}

async function reviewJury(round: Round, ballots: Ballot[], work: Work): Promise<MetaReply | null> {
  const review = await round.reviewBy('meta', work.candidate, () => metaBrief({ ...work, ballots }), {
    job: 'meta',
    reply: metaSchema,
    toReview: metaReview,
    maySkip: true,
  });
  return review?.reply ?? null;
}
