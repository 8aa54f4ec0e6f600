import type { Gate, Round, Run } from 'enbanc';
import { arbiterDesignBrief, designBrief, discriminatorDesignBrief, disputes } from './briefs.ts';
import { conclude, save, stamp, type Work } from './iteration.ts';
import { type DesignReply, designReplySchema } from './replies/design.ts';
import { convergenceReport } from './reports.ts';
import { assess, consult } from './reviewers.ts';
import { designImpasse, designTriggers } from './rules/convergence.ts';
import { decide, type Reviews } from './rules/gate.ts';
import { DESIGN_STAGES, type Settings } from './setup.ts';
import { recordDesign, recordDesignNote, recordDesignReviews } from './task/entries.ts';
import type { Task } from './task/task.ts';
import { currentVersion } from './task/version.ts';

/** Revises the design until it passes the gate and a fresh Arbiter agrees. No code is written. */
export async function design(run: Run, { task, limits }: Settings): Promise<Gate> {
  task.design.status = 'iterating';
  let history: Reviews[] = [];

  for (;;) {
    const version = currentVersion(task.design).number + 1;
    const iteration = await run.round({ name: `design v${version}`, short: `v${version}` });
    iteration.showPipeline(DESIGN_STAGES);
    await save(iteration, task);
    const draft = await writeDraft(iteration, task);

    const work = { task, iteration, candidate: await iteration.candidate({ design: true }) };
    const reviews = await review(work, draft);
    history.push(reviews);

    const impasse = designImpasse(history, limits);
    const { gate, choice, operatorNote } = await conclude(work, decide(reviews, null), impasse);
    recordDesignNote(task, operatorNote);
    if (gate.passed) {
      task.design.status = 'ready';
      await save(iteration, task);
      await iteration.report(convergenceReport(task, reviews, draft, operatorNote));
      return gate;
    }
    if (choice === 'more-versions') history = [];
  }
}

async function writeDraft(iteration: Round, task: Task): Promise<DesignReply> {
  const known = iteration.skills;
  const draft = await iteration.turn('generator', ({ isFresh }) => designBrief(task, known, isFresh), {
    job: 'design',
    reply: designReplySchema,
    mayWrite: [],
    skills: task.design.skills,
  });
  const skills = draft.skills.filter((chosen) => known.some(({ name }) => name === chosen));
  recordDesign(task, { ...draft, skills });
  await save(iteration, task);
  return draft;
}

async function review(work: Work, draft: DesignReply): Promise<Reviews> {
  const { task } = work;
  const previousScores = task.design.scoreHistory.at(-1)?.scores ?? null;
  const expected = { phase: 'design', previousScores, visual: previousScores && task.design.visual } as const;
  const { assessment, reply } = await assess(work, expected, ({ isFresh }) =>
    discriminatorDesignBrief(task, draft, isFresh),
  );
  task.design.visual = expected.visual ?? reply.visual;

  const triggers = designTriggers({ assessment, previousScores, declined: disputes(task, draft) });
  const brief = arbiterDesignBrief(task, draft, assessment, triggers);
  const opinions = await consult(work, { phase: 'design', isCalled: triggers.length > 0, brief });

  recordDesignReviews(task, { assessment, opinions }, reply.knowledge, await stamp(work));
  return { assessment, opinions };
}
