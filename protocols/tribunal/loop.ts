import type { Iteration, Run } from '../../src/engine/run.ts';
import type { Candidate, Outcome, Seat } from '../../src/engine/vocabulary.ts';
import { actorBrief, judgeBrief, metaBrief, type Round } from './briefs.ts';
import type { JudgeType } from './jury.ts';
import { type MetaReply, metaReview, metaSchema, verdictReview, verdictSchema } from './replies.ts';
import { type Ballot, decide } from './rules/decision.ts';
import { type Settings, settingsSchema } from './settings.ts';

/** What the reviewers of one iteration are shown. */
interface Case {
  task: string;
  settings: Settings;
  candidate: Candidate;
  actorOutput: string;
}

/** Actor, jury, meta-judge, gate; and back to the actor with feedback until the gate passes. */
export async function play(run: Run): Promise<Outcome> {
  const { task, checks } = run;
  const settings = settingsSchema.parse(run.settings);
  let previous: Round | null = null;

  for await (const iteration of run.iterations()) {
    const brief = actorBrief({ task, settings, checks, iteration: iteration.number, previous });
    const actorOutput = await iteration.work('actor', { job: 'work', brief });
    const candidate = await iteration.examine(actorOutput);

    const heard = { task, settings, candidate, actorOutput };
    const jury = iteration.isWorthJudging(candidate) ? iteration.panel('jury') : [];
    const ballots = await Promise.all(jury.map((seat) => judge(iteration, seat, heard)));
    const meta = jury.length > 0 ? await reviewJury(iteration, ballots, heard) : null;

    const { passed, decision, override } = await iteration.gate(candidate, decide(settings, ballots, meta));
    if (passed) return override ? 'overridden' : 'accepted';
    previous = { candidate, ballots, meta, decision, override };
  }
  return 'rejected';
}

async function judge(iteration: Iteration, { role, kind }: Seat, heard: Case): Promise<Ballot> {
  const judgeType = kind as JudgeType;
  // A specialist may keep to its own criteria, as long as a standard judge covers the rest.
  const scoresAll =
    judgeType === 'standard' || iteration.panel('jury').every((seat) => seat.kind !== 'standard');
  const reviewed = await iteration.review(role, heard.candidate, {
    job: 'judge',
    brief: ({ diff }) => judgeBrief({ ...heard, judgeType, scoresAll, diff }),
    schema: verdictSchema(heard.settings.rubric, scoresAll),
    toReview: verdictReview,
    dispensable: true,
  });
  if (!reviewed?.excused) return { role, judgeType, verdict: reviewed?.reply ?? null };
  return { role, judgeType, verdict: { ...reviewed.reply, passed: true }, excused: true };
}

async function reviewJury(iteration: Iteration, ballots: Ballot[], heard: Case): Promise<MetaReply | null> {
  const reviewed = await iteration.review('meta', heard.candidate, {
    job: 'meta',
    brief: () => metaBrief({ ...heard, ballots }),
    schema: metaSchema,
    toReview: metaReview,
    dispensable: true,
  });
  return reviewed?.reply ?? null;
}
