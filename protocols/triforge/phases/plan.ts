import { prose, type Run } from 'enbanc';
import { analystBrief, planBrief, planCheckBrief } from '../briefs.ts';
import { planDocument } from '../ops/documents.ts';
import { enterPhase, remember, setContracts, writeFiles } from '../ops/records.ts';
import { analysisSchema, planCheckSchema, planSchema, type SprintPlan } from '../replies.ts';
import { droppedTasks, planFaults, wavesOf } from '../rules/waves.ts';
import { isWork, mergedIds, openIds, type Rejection, type Sprint } from '../sprint.ts';

/** After this many refused plans, the operator is asked. */
const MOST_DRAFTS = 3;

/** For a turn that only reads. A change to the checkout during it is put to the operator. */
export const READ_ONLY = { readOnly: true, mayWrite: [] };

/** Phase 0: the analyst describes the project. */
export async function analyse(round: Run, sprint: Sprint): Promise<void> {
  await enterPhase(round, sprint, '0 analysis');
  const how = { job: 'analyse', reply: analysisSchema, ...READ_ONLY };
  const { architecture, conventions, contracts, ...memory } = await round.turn(
    'analyst',
    analystBrief(sprint),
    how,
  );
  sprint.architecture = architecture;
  await writeFiles(round, sprint, {
    'ARCHITECTURE.md': architecture,
    ...(conventions ? { 'CONVENTIONS.md': conventions } : {}),
  });
  await setContracts(round, sprint, contracts);
  await remember(round, sprint, memory);
}

/** Phases 1 to 1.5: the lead plans what remains, until the supervisor, the operator and the analyst agree. */
export async function plan(round: Run, sprint: Sprint, rejection: Rejection | null): Promise<void> {
  await enterPhase(round, sprint, '1 plan');
  const { quick } = sprint.settings;
  const limits = {
    quick,
    done: mergedIds(sprint),
    open: openIds(sprint),
    isWork: (path: string) => isWork(sprint, path),
  };
  const confirmed: string[] = [];
  let refused: { plan: SprintPlan; objections: string[] } | null = null;

  for (let drafts = 1; ; drafts++) {
    const how = { job: 'plan', reply: planSchema, ...READ_ONLY };
    const draft: SprintPlan = await round.turn('lead', planBrief(sprint, rejection, refused), how);

    round.showDocument('Plan', planDocument(draft));
    const faults = planFaults(draft, limits);
    let objections = faults;
    if (objections.length === 0) objections = await confirmAssumptions(round, draft, confirmed);
    if (objections.length === 0 && !quick) objections = await checkPlan(round, sprint, draft);
    if (objections.length > 0 && drafts >= MOST_DRAFTS) {
      objections = await askAboutPlan(round, drafts, objections, faults.length === 0);
    }
    if (objections.length === 0) objections = await confirmDropped(round, sprint, draft);
    if (objections.length === 0) return adopt(round, sprint, draft);
    refused = { plan: draft, objections };
  }
}

async function confirmAssumptions(
  round: Run,
  { assumptions }: SprintPlan,
  confirmed: string[],
): Promise<string[]> {
  const fresh = assumptions.filter((assumption) => !confirmed.includes(assumption));
  if (fresh.length === 0) return [];
  const { choice, text } = await round.ask(
    'The goal can be read in more than one way. Does the lead read it rightly?',
    { confirm: 'Yes: build on that', correct: { label: 'No: tell the lead what holds', needs: 'text' } },
    { kind: 'assumptions', detail: fresh.map((assumption) => `- ${assumption}`).join('\n') },
  );
  if (choice === 'correct') return [`The operator corrects your assumptions: ${text}`];
  confirmed.push(...fresh);
  return [];
}

async function checkPlan(round: Run, sprint: Sprint, draft: SprintPlan): Promise<string[]> {
  await enterPhase(round, sprint, '1.5 plan check');
  const how = { job: 'check-plan', reply: planCheckSchema, ...READ_ONLY };
  return (await round.turn('analyst', planCheckBrief(sprint, draft), how)).problems;
}

async function askAboutPlan(
  round: Run,
  drafts: number,
  objections: string[],
  canBeBuilt: boolean,
): Promise<string[]> {
  const revise = { label: 'Have it revised once more, with guidance', needs: 'text' } as const;
  const { choice, text } = await round.ask<string>(
    `The plan has been sent back ${drafts} times.`,
    canBeBuilt ? { revise, build: 'Build it as it is' } : { revise },
    { kind: 'plan', detail: objections.join('\n') },
  );
  return choice === 'build' ? [] : [...objections, `The operator says: ${text}`];
}

/** Only the operator can give a task up, since nobody reviews the lead's claim that it is not needed. */
async function confirmDropped(round: Run, sprint: Sprint, draft: SprintPlan): Promise<string[]> {
  const open = openIds(sprint);
  const unmerged = sprint.tasks.map(({ task }) => task).filter(({ id }) => open.includes(id));
  const dropped = droppedTasks(draft, unmerged);
  if (dropped.length === 0) return [];

  const ids = prose.listed(dropped.map(({ id }) => id));
  const reasons = dropped.map(
    ({ id, title }) =>
      `${id}: ${title}. The lead says: ${draft.resolved.find((entry) => entry.id === id)?.how}`,
  );
  const { choice } = await round.ask(
    `The lead would go on without ${ids}, which nobody has built.`,
    { replan: 'Have the lead plan it again', drop: 'Go on without it' },
    { kind: 'dropped-task', detail: prose.bullets(reasons) },
  );
  return choice === 'drop' ? [] : [`The operator wants ${ids} built. Plan that again.`];
}

async function adopt(round: Run, sprint: Sprint, { tasks, contracts, resolved }: SprintPlan): Promise<void> {
  const done = mergedIds(sprint);
  for (const id of openIds(sprint)) sprint.leases.delete(id);
  const merged = sprint.tasks.filter(({ task }) => done.includes(task.id));
  const lastWave = merged.at(-1)?.wave ?? 0;
  const planned = wavesOf(tasks, done).flatMap((wave, index) =>
    wave.map((task) => ({ task, wave: lastWave + index + 1 })),
  );
  sprint.tasks = [...merged, ...planned];

  if (!sprint.contracts.includes(contracts))
    await setContracts(round, sprint, `${sprint.contracts}\n\n${contracts}`);
  for (const { id, how } of resolved) await round.warn(`${id} was never merged. The lead says: ${how}`);
}
