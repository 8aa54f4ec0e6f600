import { prose } from 'enbanc';
import { analystBrief, planBrief, planCheckBrief } from '../briefs.ts';
import { enterPhase, remember, setContracts, writeFiles } from '../ops/keeping.ts';
import { analysisSchema, planCheckSchema, planSchema, type SprintPlan } from '../replies.ts';
import { droppedTasks, planFaults, wavesOf } from '../rules/waves.ts';
import { isWork, mergedIds, openIds, type Setback, type Stint } from '../sprint.ts';

const MOST_ROUNDS = 3;

/** A turn that only reads. A change to the checkout during it is put to the operator. */
export const READING = { access: 'read', mayWrite: () => false } as const;

/** Phase 0. */
export async function analyse({ sprint, iteration }: Stint): Promise<void> {
  await enterPhase(sprint, 'analysis', '0 analysis');
  const job = { job: 'analyse', brief: analystBrief(sprint), schema: analysisSchema, ...READING };
  const { architecture, conventions, contracts, ...memory } = await iteration.work('analyst', job);
  sprint.architecture = architecture;
  await writeFiles(sprint, 'analysis/files', {
    'ARCHITECTURE.md': architecture,
    ...(conventions ? { 'CONVENTIONS.md': conventions } : {}),
  });
  await setContracts(sprint, 'analysis/contracts', contracts);
  await remember(sprint, 'analysis/memory', memory);
}

/** Phases 1 to 1.5: the lead plans what remains, until the supervisor, the operator and the checker agree. */
export async function plan(stint: Stint, setback: Setback | null): Promise<void> {
  const { sprint, iteration } = stint;
  await enterPhase(sprint, `${iteration.number}/plan`, '1 plan');
  const terms = {
    ...sprint.settings,
    done: mergedIds(sprint),
    open: openIds(sprint),
    isWork: (path: string) => isWork(sprint, path),
  };
  const confirmed: string[] = [];
  let refused: { plan: SprintPlan; objections: string[] } | null = null;

  for (let round = 1; ; round++) {
    const brief = planBrief(sprint, setback, refused);
    const job = { job: 'plan', name: String(round), brief, schema: planSchema, ...READING };
    const proposed: SprintPlan = await iteration.work('lead', job);

    const faults = planFaults(proposed, terms);
    let objections = faults;
    if (objections.length === 0) objections = await confirmAssumptions(stint, round, proposed, confirmed);
    if (objections.length === 0 && !terms.quick) objections = await checkPlan(stint, round, proposed);
    if (objections.length > 0 && round >= MOST_ROUNDS) {
      objections = await askAboutPlan(stint, round, objections, faults.length === 0);
    }
    if (objections.length === 0) objections = await confirmDropped(stint, round, proposed);
    if (objections.length === 0) return adopt(stint, proposed);
    refused = { plan: proposed, objections };
  }
}

async function confirmAssumptions(
  { sprint, iteration }: Stint,
  round: number,
  { assumptions }: SprintPlan,
  confirmed: string[],
): Promise<string[]> {
  const fresh = assumptions.filter((assumption) => !confirmed.includes(assumption));
  if (fresh.length === 0) return [];
  const { choice, text } = await sprint.run.ask(`${iteration.number}/plan/${round}/assumptions`, {
    kind: 'assumptions',
    text: 'The goal can be read in more than one way. Does the lead read it rightly?',
    detail: fresh.map((assumption) => `- ${assumption}`).join('\n'),
    choices: [
      { id: 'confirm', label: 'Yes: build on that' },
      { id: 'correct', label: 'No: tell the lead what holds', needs: 'text' },
    ],
  });
  if (choice === 'correct') return [`The operator corrects your assumptions: ${text}`];
  confirmed.push(...fresh);
  return [];
}

async function checkPlan(
  { sprint, iteration }: Stint,
  round: number,
  proposed: SprintPlan,
): Promise<string[]> {
  await enterPhase(sprint, `${iteration.number}/plan/${round}/check`, '1.5 plan check');
  const brief = planCheckBrief(sprint, proposed);
  const job = { job: 'check-plan', name: String(round), brief, schema: planCheckSchema, ...READING };
  return (await iteration.work('analyst', job)).problems;
}

async function askAboutPlan(
  { sprint, iteration }: Stint,
  round: number,
  objections: string[],
  canBeBuilt: boolean,
): Promise<string[]> {
  const { choice, text } = await sprint.run.ask(`${iteration.number}/plan/${round}/impasse`, {
    kind: 'plan',
    text: `The plan has been sent back ${round} times.`,
    detail: objections.join('\n'),
    choices: [
      { id: 'revise', label: 'Have it revised once more, with guidance', needs: 'text' },
      ...(canBeBuilt ? [{ id: 'build', label: 'Build it as it is' }] : []),
    ],
  });
  return choice === 'build' ? [] : [...objections, `The operator says: ${text}`];
}

/** The lead's word that a task is not needed is no review of it, so only the operator can give one up. */
async function confirmDropped(
  { sprint, iteration }: Stint,
  round: number,
  proposed: SprintPlan,
): Promise<string[]> {
  const open = openIds(sprint);
  const unmerged = sprint.tasks.map(({ task }) => task).filter(({ id }) => open.includes(id));
  const dropped = droppedTasks(proposed, unmerged);
  if (dropped.length === 0) return [];
  const ids = prose.listed(dropped.map(({ id }) => id));
  const reasonFor = (id: string) => proposed.resolved.find((entry) => entry.id === id)?.how;
  const { choice } = await sprint.run.ask(`${iteration.number}/plan/${round}/dropped`, {
    kind: 'dropped-task',
    text: `The lead would go on without ${ids}, which nobody has built.`,
    detail: prose.bullets(dropped.map(({ id, title }) => `${id}: ${title}. The lead says: ${reasonFor(id)}`)),
    choices: [
      { id: 'replan', label: 'Have the lead plan it again' },
      { id: 'drop', label: 'Go on without it' },
    ],
  });
  return choice === 'drop' ? [] : [`The operator wants ${ids} built. Plan that again.`];
}

async function adopt(
  { sprint, iteration }: Stint,
  { tasks, contracts, resolved }: SprintPlan,
): Promise<void> {
  const key = `${iteration.number}/plan`;
  const done = mergedIds(sprint);
  for (const id of openIds(sprint)) sprint.leases.delete(id);
  const merged = sprint.tasks.filter(({ task }) => done.includes(task.id));
  const lastWave = merged.at(-1)?.wave ?? 0;
  const planned = wavesOf(tasks, done).flatMap((wave, index) =>
    wave.map((task) => ({ task, wave: lastWave + index + 1 })),
  );
  sprint.tasks = [...merged, ...planned];

  if (!sprint.contracts.includes(contracts)) {
    await setContracts(sprint, `${key}/contracts`, `${sprint.contracts}\n\n${contracts}`.trim());
  }
  await sprint.run.step(`${key}/adopted`, ({ warn }) => {
    for (const { id, how } of resolved) warn(`${id} was never merged. The lead says: ${how}`);
  });
}
