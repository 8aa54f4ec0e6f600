import { type Candidate, prompts, prose } from 'enbanc';
import { wrapBrief } from '../briefs.ts';
import { archiveReviews, sprintFile } from '../ops/archive.ts';
import { SENTINEL } from '../ops/folder.ts';
import { appendTo, enterPhase, remember, writeFiles } from '../ops/keeping.ts';
import { mergedRows } from '../ops/rows.ts';
import { wrapSchema } from '../replies.ts';
import { sprintReport } from '../report.ts';
import { openIds, type Sprint, type Stint } from '../sprint.ts';
import { READING } from './plan.ts';
import { NOT_PROMOTED, type Promotion } from './promotion.ts';

/** Phase 6. The sentinel comes last, and an override of red checks or of open tasks earns none. */
export async function wrapUp(
  { sprint, iteration }: Stint,
  passed: Candidate,
  promotion: Promotion,
): Promise<void> {
  const { run, date, settings } = sprint;
  await enterPhase(sprint, 'wrap', '6 wrap');
  const job = { job: 'wrap', brief: wrapBrief(sprint), schema: wrapSchema, ...READING };
  const { summary, lessons, ...memory } = await iteration.work('lead', job);

  const lists = Object.entries({ solutions: lessons, decisions: memory.decisions });
  const files = lists
    .filter(([, lines]) => lines.length > 0)
    .map(([folder, lines]) => [
      sprintFile(sprint, folder),
      `# ${run.task.split('\n', 1)[0]}\n\n${prose.bullets(lines)}`,
    ]);
  await writeFiles(sprint, 'wrap/lessons', Object.fromEntries(files));
  await remember(sprint, 'wrap/memory', memory);
  const entry = `## ${date} ${run.id}\n\n${summary}\n\n${mergedRows(sprint)}`;
  await appendTo(sprint, 'wrap/changelog', 'CHANGELOG.md', entry);
  await run.step('wrap/archive', (world) => archiveReviews(sprint, world));

  const isComplete = prompts.redChecks(passed).length === 0 && openIds(sprint).length === 0;
  await enterPhase(sprint, 'wrap/end', isComplete ? 'complete' : 'ended by an override');
  if (isComplete) {
    await run.step('wrap/sentinel', (world) =>
      world.writeRecords({ [`${settings.folder}/${SENTINEL}`]: '' }),
    );
  }
  await run.announce('wrap/report', sprintReport(sprint, promotion));
}

/** The operator may grant more iterations afterwards, so this too can happen more than once. */
export async function giveUp(sprint: Sprint, iterations: number): Promise<void> {
  await enterPhase(sprint, `${iterations}/exhausted`, 'out of iterations');
  await sprint.run.announce(`${iterations}/exhausted/report`, sprintReport(sprint, NOT_PROMOTED));
}
