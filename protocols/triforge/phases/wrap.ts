import { type Candidate, prose, type Run } from 'enbanc';
import { wrapBrief } from '../briefs.ts';
import { REVIEW_FILES, SENTINEL } from '../ops/folder.ts';
import { archive, endSprint, enterPhase, remember, remove, revise, writeFiles } from '../ops/records.ts';
import { issueRows, keptWork, mergedRows } from '../ops/rows.ts';
import { wrapSchema } from '../replies.ts';
import { describeContradiction } from '../rules/convergence.ts';
import { openIds, type Sprint } from '../sprint.ts';
import { READ_ONLY } from './plan.ts';
import { NOT_PROMOTED, type Promotion } from './promotion.ts';

/** Phase 6. The sentinel is written last, and not at all after an override of red checks or of open tasks. */
export async function wrapUp(
  round: Run,
  sprint: Sprint,
  passed: Candidate,
  promotion: Promotion,
): Promise<void> {
  const { date, settings } = sprint;
  await enterPhase(round, sprint, '6 wrap');
  const how = { job: 'wrap', reply: wrapSchema, ...READ_ONLY };
  const { summary, lessons, ...memory } = await round.turn('lead', wrapBrief(sprint), how);

  const files = Object.entries({ solutions: lessons, decisions: memory.decisions })
    .filter(([, lines]) => lines.length > 0)
    .map(([folder, lines]) => [
      `${folder}/${date}-${round.id}.sprint.md`,
      `# ${round.task.split('\n', 1)[0]}\n\n${prose.bullets(lines)}`,
    ]);
  await writeFiles(round, sprint, Object.fromEntries(files));
  await remember(round, sprint, memory);
  const entry = `## ${date} ${round.id}\n\n${summary}\n\n${mergedRows(sprint)}`;
  await revise(round, sprint, 'CHANGELOG.md', (text) =>
    text.includes(entry) ? text : `${text}\n\n${entry}`,
  );
  await round.step('archive', async (world) => {
    await archive(sprint, world, REVIEW_FILES);
    await remove(sprint, world, REVIEW_FILES);
  });

  const isComplete = passed.green && openIds(sprint).length === 0;
  await endSprint(round, sprint, isComplete ? 'complete' : 'ended by an override');
  if (isComplete) {
    const sentinel = { [`${settings.folder}/${SENTINEL}`]: '' };
    await round.step('sentinel', (world) => world.writeRecords(sentinel, { untilRewind: true }));
  }
  await round.report(sprintReport(sprint, promotion));
}

/** Reports a sprint that has run out of iterations. */
export async function giveUp(run: Run, sprint: Sprint): Promise<void> {
  await endSprint(run, sprint, 'out of iterations');
  await run.report(sprintReport(sprint, NOT_PROMOTED));
}

function sprintReport(sprint: Sprint, promotion: Promotion): string {
  const cycle = sprint.cycles.at(-1);
  const sections = {
    Merged: mergedRows(sprint),
    'Not merged': openIds(sprint).join(', '),
    'Work that was set aside': prose.bullets(sprint.unmerged.map(keptWork).sort()),
    'Findings that remain': issueRows(cycle?.issues ?? []),
    Contradictions: prose.bullets(cycle?.contradictions.map(describeContradiction) ?? []),
  };
  const filled = Object.entries(sections).flatMap(([title, text]) => (text ? `## ${title}\n\n${text}` : []));
  return ['# Sprint report', whereWorkIs(sprint, promotion), ...filled].join('\n\n');
}

function whereWorkIs(
  { branches, settings }: Sprint,
  { target, hasMerged, hasCheckoutMoved }: Promotion,
): string {
  const { integration, origin, start } = branches;
  if (target === null) {
    const back = origin ? `git switch ${origin}` : `git switch --detach ${start.slice(0, 12)}`;
    const checkout = settings.promotes ? ` The checkout is on it too; \`${back}\` goes back.` : '';
    return `Nothing was promoted: the work is on the branch ${integration.branch}.${checkout}`;
  }
  const merged = ` It was merged with what ${target} had gained. You approved that merge, and no reviewer saw it.`;
  const stayed = ` The checkout is still on ${integration.branch}.`;
  return `The work was promoted to ${target}.${hasMerged ? merged : ''}${hasCheckoutMoved ? '' : stayed}`;
}
