/** What a round has to do before its review: all of a first round, a new plan, the lead's fix, or nothing. */
export type Course = 'first' | 'plan' | 'fix' | 'review';

/** A task's reviewer works within `build`, and `review` is the lanes. */
const BEFORE_CHECKS: Record<Course, string[]> = {
  first: ['analyst', 'lead', 'build', 'tester'],
  plan: ['lead', 'analyst', 'build', 'tester'],
  fix: ['lead'],
  review: [],
};
const NOT_IN_QUICK = ['analyst', 'tester', 'review'];

/** The stages of a round. The checks also run after each wave, so until the last wave they come before the tester. */
export function pipelineOf(course: Course, { quick = false, isBuilding = false }): string[] {
  const before = BEFORE_CHECKS[course];
  const stages = isBuilding ? before.toSpliced(-1, 0, 'checks') : [...before, 'checks'];
  return [...stages, 'review', 'gate'].filter((stage) => !quick || !NOT_IN_QUICK.includes(stage));
}
