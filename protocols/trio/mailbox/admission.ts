import { UsageError } from 'enbanc';
import type { Mailbox } from './folder.ts';
import { isGoalOf, missionOf, statesMission } from './goal.ts';
import { HEARTBEAT, LOCK, livenessOf } from './liveness.ts';
import { parsePlan } from './plan.ts';
import { describeProblem, quoted } from './problem.ts';
import { parseState } from './state.ts';
import { parseVerdict } from './verdict.ts';

/** Throws `UsageError` unless a run with this task may work in the mailbox, which need not exist yet. */
export function admit(mailbox: Mailbox, task: string, isOpenLoop: boolean): void {
  requireVacant(mailbox);
  requireGoal(mailbox, task);
  requireMission(mailbox);
  const problems = [
    ...parseState(mailbox.read('STATE.md')).problems,
    ...parsePlan(mailbox.read('PLAN.md')).problems,
    parseVerdict(mailbox.read('VERDICT.md'), isOpenLoop).problem ?? [],
  ].flat();
  if (problems.length > 0) {
    throw new UsageError(
      problems.map((problem) => `${mailbox.folder}/${describeProblem(problem)}`).join('\n'),
    );
  }
}

export function requireVacant(mailbox: Mailbox): void {
  const { state, pid } = livenessOf(mailbox);
  if (state !== 'running' || pid === process.pid) return;
  const driver = pid === null ? 'a driver whose heartbeat is fresh' : `process ${pid}`;
  throw new UsageError(
    `${mailbox.folder} is in use by ${driver}. Wait for it, or give --mailbox loop-NAME. ` +
      `If no driver is running, remove the .session.json, ${HEARTBEAT} and ${LOCK} there.`,
  );
}

/** Refuses a goal that no longer states the loop's mission, since the plan and the verdicts are about the old goal. */
export function requireMission(mailbox: Mailbox): void {
  const { mission } = parseState(mailbox.read('STATE.md'));
  const goal = mailbox.read('GOAL.md');
  if (mission === null || statesMission(goal, mission)) return;
  throw new UsageError(
    `${mailbox.pathOf('STATE.md')} has the mission ${quoted(mission)}, but GOAL.md says ${quoted(missionOf(goal))}. ` +
      'If it is the same work, make them agree. For other work, give --mailbox loop-NAME.',
  );
}

function requireGoal(mailbox: Mailbox, task: string): void {
  const goal = mailbox.read('GOAL.md');
  const mission = missionOf(goal);
  const hasBegun = Boolean(parseState(mailbox.read('STATE.md')).iteration);
  if (mission === '' && hasBegun) {
    throw new UsageError(
      `${mailbox.folder} has been worked in, but its GOAL.md is missing or empty. Restore it, or give --mailbox loop-NAME.`,
    );
  }
  if (mission === '' && missionOf(task) === '') {
    throw new UsageError(
      `There is no task, and no goal in ${mailbox.pathOf('GOAL.md')}. Say what to do, as in: enbanc run --protocol trio "add retries"`,
    );
  }
  if (mission !== '' && task !== '' && !isGoalOf(goal, task)) {
    throw new UsageError(
      `${mailbox.folder} has another goal: ${quoted(mission)}. Give no task to go on with it, or --mailbox loop-NAME for the new one.`,
    );
  }
}
