import { designBrief } from './briefs/generator.ts';
import { arbiterDesignBrief, discriminatorDesignBrief, disputes } from './briefs/reviewers.ts';
import { conclude } from './conclusion.ts';
import { type Proceeding, type Sitting, save, stamp } from './proceeding.ts';
import { type DesignReply, designReplySchema } from './replies/design.ts';
import { convergenceReport } from './reports.ts';
import { assess, consult } from './reviewers.ts';
import { decide, type Hearing } from './rules/decision.ts';
import { designImpasse } from './rules/impasse.ts';
import { designTriggers } from './rules/triggers.ts';
import { enterDesign, enterDesignHearing, enterDesignRuling } from './task/entries.ts';
import { currentVersion } from './task/version.ts';

/** Revises the design until it passes the gate and a fresh Arbiter agrees. No code is written. */
export async function design(proceeding: Proceeding): Promise<'accepted' | 'overridden'> {
  const { run, task, limits } = proceeding;
  task.design.status = 'iterating';
  let hearings: Hearing[] = [];

  for (;;) {
    const version = currentVersion(task.design).number + 1;
    const iteration = await run.begin({ name: `design v${version}`, short: `v${version}` });
    await save(proceeding, `${iteration.number}/begun`);
    const draft = await draw(proceeding, iteration);

    const sitting = { ...proceeding, iteration, candidate: await iteration.snapshot() };
    const hearing = await hear(sitting, draft);
    hearings.push(hearing);

    const impasse = designImpasse(hearings, limits);
    const { gate, choice, ruling } = await conclude(sitting, decide(hearing, null), impasse);
    enterDesignRuling(task, ruling);
    if (gate.passed) {
      task.design.status = 'ready';
      await save(proceeding, `${iteration.number}/ready`);
      await run.announce(`${iteration.number}/report`, convergenceReport(task, hearing, draft, ruling));
      return gate.override ? 'overridden' : 'accepted';
    }
    if (choice === 'more-versions') hearings = [];
  }
}

async function draw(proceeding: Proceeding, iteration: Iteration): Promise<DesignReply> {
  const { run, task } = proceeding;
  const draft = await iteration.work('generator', {
    job: 'design',
    brief: ({ isFresh }) => designBrief(task, run.skills, isFresh),
    schema: designReplySchema,
    mayWrite: [],
    skills: task.design.skills,
  });
  const skills = draft.skills.filter((chosen) => run.skills.some(({ name }) => name === chosen));
  enterDesign(task, { ...draft, skills });
  await save(proceeding, `${iteration.number}/drawn`);
  return draft;
}

async function hear(sitting: Sitting, draft: DesignReply): Promise<Hearing> {
  const { task } = sitting;
  const previousScores = task.design.scoreHistory.at(-1)?.scores ?? null;
  const terms = { phase: 'design', previousScores, visual: previousScores && task.design.visual } as const;
  const { assessment, reply } = await assess(sitting, terms, ({ isFresh }) =>
    discriminatorDesignBrief(task, draft, isFresh),
  );
  task.design.visual = terms.visual ?? reply.visual;

  const triggers = designTriggers({ assessment, previousScores, declined: disputes(task, draft) });
  const brief = arbiterDesignBrief(task, draft, assessment, triggers);
  const opinions = await consult(sitting, { phase: 'design', isCalled: triggers.length > 0, brief });

  enterDesignHearing(task, { assessment, opinions }, reply.knowledge, await stamp(sitting));
  return { assessment, opinions };
}
