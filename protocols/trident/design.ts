import type { Gate, Round, Run } from 'enbanc';
import { designBrief } from './briefs/generator.ts';
import { arbiterDesignBrief, discriminatorDesignBrief, disputes } from './briefs/reviewers.ts';
import { conclude, save, stamp, type Work } from './iteration.ts';
import { type DesignReply, designReplySchema } from './replies/design.ts';
import { convergenceReport } from './reports.ts';
import { assess, consult } from './reviewers.ts';
import { decide, type Hearing } from './rules/decision.ts';
import { designImpasse } from './rules/impasse.ts';
import { designTriggers } from './rules/triggers.ts';
import type { Settings } from './settings.ts';
import { enterDesign, enterDesignHearing, enterDesignRuling } from './task/entries.ts';
import type { Task } from './task/task.ts';
import { currentVersion } from './task/version.ts';

/** Revises the design until it passes the gate and a fresh Arbiter agrees. No code is written. */
export async function design(run: Run, { task, limits }: Settings): Promise<Gate> {
  task.design.status = 'iterating';
  let hearings: Hearing[] = [];

  for (;;) {
    const version = currentVersion(task.design).number + 1;
    const iteration = await run.round({ name: `design v${version}`, short: `v${version}` });
    await save(iteration, task);
    const draft = await writeDraft(iteration, task);

    const work = { task, iteration, candidate: await iteration.candidate({ design: true }) };
    const hearing = await review(work, draft);
    hearings.push(hearing);

    const impasse = designImpasse(hearings, limits);
    const { gate, choice, ruling } = await conclude(work, decide(hearing, null), impasse);
    enterDesignRuling(task, ruling);
    if (gate.passed) {
      task.design.status = 'ready';
      await save(iteration, task);
      await iteration.report(convergenceReport(task, hearing, draft, ruling));
      return gate;
    }
    if (choice === 'more-versions') hearings = [];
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
  enterDesign(task, { ...draft, skills });
  await save(iteration, task);
  return draft;
}

async function review(work: Work, draft: DesignReply): Promise<Hearing> {
  const { task } = work;
  const previousScores = task.design.scoreHistory.at(-1)?.scores ?? null;
  const terms = { phase: 'design', previousScores, visual: previousScores && task.design.visual } as const;
  const { assessment, reply } = await assess(work, terms, ({ isFresh }) =>
    discriminatorDesignBrief(task, draft, isFresh),
  );
  task.design.visual = terms.visual ?? reply.visual;

  const triggers = designTriggers({ assessment, previousScores, declined: disputes(task, draft) });
  const brief = arbiterDesignBrief(task, draft, assessment, triggers);
  const opinions = await consult(work, { phase: 'design', isCalled: triggers.length > 0, brief });

  enterDesignHearing(task, { assessment, opinions }, reply.knowledge, await stamp(work));
  return { assessment, opinions };
}
