import { parsePlan } from '../mailbox/plan.ts';
import { type Sitting, step } from '../sitting.ts';

/** Runs a turn of the lead's, and notes of each slice that it adds that no earlier commit can be that slice's. */
export async function notingNewSlices<Result>(
  sitting: Sitting,
  name: string,
  turn: () => Promise<Result>,
): Promise<Result> {
  const { mailbox, plannedAt } = sitting;
  const sliceIds = (): string[] | null => {
    const { slices, problems } = parsePlan(mailbox.read('PLAN.md'));
    return problems.length > 0 ? null : (slices ?? []).map(({ id }) => id);
  };
  const before = await step(sitting, `${name}/slices-before`, async (world) => ({
    ids: sliceIds(),
    head: (await world.position()).head,
  }));
  const result = await turn();
  const after = await step(sitting, `${name}/slices-after`, sliceIds);
  // A plan that could not be read says nothing, so the slices are then held against what the run began with.
  const known = before.ids ?? sitting.found.slices;
  for (const id of after ?? []) {
    if (!known.includes(id) && !Object.hasOwn(plannedAt, id))
      plannedAt[id] = before.ids ? before.head : sitting.run.base.position.head;
  }
  return result;
}
