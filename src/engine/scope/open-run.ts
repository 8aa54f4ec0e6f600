import { suggestion } from '../../base/suggestion.ts';
import { baseOf, establishBase, judgedBaseOf } from '../gate/baseline.ts';
import { confirmDirtyCheckout } from '../gate/dirty-checkout.ts';
import { Passes } from '../gate/passes.ts';
import { ProtocolError } from '../protocol-error.ts';
import type {
  AskOptions,
  Candidate,
  Choices,
  Decision,
  Escalation,
  Fork,
  Gate,
  Round,
  Run,
  Task,
} from '../run.ts';
import { amendedRunKey } from '../state/queries.ts';
import type { TaskRecord } from '../state/state.ts';
import { type Lane, mergeTask } from '../tasks/merge.ts';
import { playTasks } from '../tasks/play-tasks.ts';
import type { Prompt, ReviewOptions, TurnOptions } from '../turn/job.ts';
import type { Outcome, Seat } from '../vocabulary.ts';
import type { StepWorld } from '../world.ts';
import { requireNothingPending, track } from './calls.ts';
import { adopt, amendCandidate, requireChange, runChecks, takeCandidate } from './candidates.ts';
import { commitPassed, commitsOf } from './commits.ts';
import type { Execution } from './execution.ts';
import { addSeat, closeFork, openFork, removeSeat } from './forks.ts';
import { askIn, gateIn } from './gates.ts';
import { Iterations, OutOfRounds } from './iterations.ts';
import { noteFilesAfresh } from './operator-edits.ts';
import { giveReport, writeRecords } from './output.ts';
import {
  hearRulingsIn,
  isWorthJudging,
  panelOf,
  positionOf,
  reviewBy,
  reviewByAll,
  secondOpinionsOn,
} from './reviews.ts';
import { crossCheck, pick } from './rivals.ts';
import { beginRound, startLoop } from './rounds.ts';
import { innerScope, nextKey, type OpenFork, type Play, type Scope } from './scope.ts';
import { step } from './step.ts';
import { work } from './turns.ts';
import { worldOf } from './world.ts';

/** Plays the run's protocol from the top, and works out the outcome from the gate that it returns. */
export async function playProtocol(execution: Execution): Promise<Outcome> {
  const { plan } = execution.state;
  await confirmDirtyCheckout(execution);
  const play: Play = {
    execution,
    checks: await establishBase(execution),
    change: plan.change ?? null,
    amendment: null,
    iterations: new Iterations(execution),
    passes: new Passes(execution),
    forks: new Set(),
    turnQueues: new Map(),
    pending: new Set(),
  };
  const scope: Scope = {
    play,
    path: 'run',
    task: plan.task,
    options: plan.options ?? {},
    settings: plan.settings,
    maxRounds: null,
    base: plan.change ? judgedBaseOf(execution.state) : null,
    iteration: null,
    fork: null,
    label: '',
    isOutermost: true,
    secondOpinions: 0,
  };

  let returned = await playOnce({ ...scope });
  // Each amendment plays the protocol once more, on the files as they are and against the same base.
  for (let number = 1; execution.finished(amendedRunKey(number)); number++) {
    play.change = null;
    play.amendment = execution.finished<string>(amendedRunKey(number))?.result ?? null;
    returned = await playOnce({ ...scope, path: `run-${number + 1}` });
  }
  await execution.catchUp();
  return play.passes.outcomeOf(returned);
}

async function playOnce(scope: Scope): Promise<unknown> {
  const { play } = scope;
  const { execution } = play;
  const returned = await execution
    .whilePlaying(() => execution.ports.protocol(execution.state.plan.protocol).play(runOf(scope)))
    .catch((error: unknown) => {
      if (!(error instanceof OutOfRounds)) throw error;
    });
  requireNothingPending(play);
  if (returned !== 'stopped') for (const fork of [...play.forks]) await closeFork(fork);
  return returned;
}

/** The methods that a protocol sees, bound to one scope. */
function runOf(scope: Scope): Run {
  const { execution, checks } = scope.play;
  const { state } = execution;
  const tracked = <Args extends unknown[], Result>(method: (...args: Args) => Promise<Result>) => {
    return (...args: Args) => track(scope.play, () => method(...args));
  };
  const roundOf = (inner: Scope, position: number): Round =>
    Object.assign(runOf(inner), { number: inner.fork ? position : (inner.iteration?.number ?? position) });

  return {
    id: state.id,
    task: scope.task,
    options: structuredClone(scope.options),
    settings: structuredClone(scope.settings),
    base: structuredClone(scope.base ?? baseOf(state)),
    change: structuredClone(scope.play.change),
    amendment: scope.play.amendment,
    checks: structuredClone(checks),
    skills: Object.entries(state.plan.skills).map(([name, { description, folder }]) => ({
      name,
      description,
      folder,
    })),

    rounds(most, labelOf) {
      const next = tracked(startLoop(scope, most, labelOf));
      return (async function* () {
        for (let position = 1, inner = await next(); inner; position++, inner = await next()) {
          yield roundOf(inner, position);
        }
      })();
    },
    round: tracked(async (label) => roundOf(await beginRound(scope, label), 1)),
    scope: (name) => runOf(innerScope(scope, name)),
    fork: tracked(async (name, how): Promise<Fork> => {
      const inner = await openFork(scope, name, how);
      const worktree = structuredClone((inner.fork as OpenFork).worktree);
      return Object.assign(runOf(inner), { worktree, close: tracked(() => closeFork(inner)) });
    }),
    tasks: tracked((work, how = {}) => playTasks(scope, (inner, lane) => work(taskOf(inner, lane)), how)),
    call: tracked((name, given = {}) => call(scope, name, given.task)),

    turn: tracked(
      async (role: string, prompt: Prompt, how: AnyTurn = {}) =>
        (await work(scope, role, prompt, how, 'ask')).reply,
    ) as Run['turn'],
    attempt: tracked((role: string, prompt: Prompt, how: AnyTurn = {}) =>
      work(scope, role, prompt, how, 'hand-back'),
    ) as Run['attempt'],
    seat: tracked(async (role, how = {}) => {
      const { name, ready } = addSeat(scope, role, how);
      await ready;
      return name;
    }),
    unseat: tracked((name) => removeSeat(scope, name)),

    candidate: tracked((how = {}) => takeCandidate(scope, how)),
    requireChange: tracked((candidate) => requireChange(scope, candidate)),
    amend: tracked((candidate, mayWrite) => amendCandidate(scope, candidate, mayWrite)),
    check: tracked(() => runChecks(scope)),

    review: tracked((role: string, candidate: Candidate, prompt: Prompt, how: ReviewOptions = {}) =>
      reviewByAll(scope, role, candidate, prompt, how),
    ) as Run['review'],
    reviewBy: tracked((seat: string | Seat, candidate: Candidate, prompt: Prompt, how: ReviewOptions = {}) =>
      reviewBy(scope, typeof seat === 'string' ? seat : seat.role, candidate, prompt, how),
    ) as Run['reviewBy'],
    panel: (stage) => panelOf(scope, stage),
    secondOpinions: tracked((candidate) => secondOpinionsOn(scope, candidate)),
    isWorthJudging: (candidate) => isWorthJudging(scope, candidate),
    hearRulings: tracked((role, candidate, how) => hearRulingsIn(scope, role, candidate, how)),
    position: tracked((role, candidate, prompt) => positionOf(scope, role, candidate, prompt)),

    gate: tracked((candidate: Candidate, decision: Decision, how: { escalate?: Escalation | null } = {}) =>
      gateIn(scope, candidate, decision, how.escalate ?? null),
    ) as Run['gate'],
    ask: tracked((text: string, choices: Choices, how: AskOptions = {}) =>
      askIn(scope, text, choices, how),
    ) as Run['ask'],
    step: tracked((name, action) => ownStep(scope, name, action)),

    crossCheck: tracked((tested, tests) => crossCheck(scope, tested, tests)),
    pick: tracked((candidates, proposal) => pick(scope, candidates, proposal)),
    adopt: tracked((candidate) => adopt(scope, candidate)),
    commit: tracked((gate, message, how = {}) =>
      ownStep(scope, 'commit', (world) => commitPassed(world, scope.play.passes, { ...how, gate, message })),
    ),

    // The scoreboard of a run of many tasks is the list of them.
    show: (board) => void (scope.fork?.task || execution.show(board)),
    showPipeline(stages) {
      const { latest } = scope.play.iterations;
      if (latest && !scope.fork) execution.showPipeline(latest.number, stages);
    },
    showDocument: (title, markdown) =>
      execution.showDocument(scope.fork?.task ? `${title} of task ${scope.fork.task.id}` : title, markdown),
    report: tracked((markdown) => giveReport(scope, markdown)),
    warn: tracked(async (text) => worldOf(execution).warn(text)),
    write: tracked((files) => writeRecords(scope, files)),
  };
}

function taskOf(scope: Scope, lane: Lane): Task {
  const { id, text, passedIn = null } = scope.play.execution.state.tasks.get(scope.label) as TaskRecord;
  const merge: Task['merge'] = (gate, message) =>
    track(scope.play, () => mergeTask(scope, lane, gate, message));
  return Object.assign(runOf(scope), { item: { id, text, passedIn }, merge });
}

type AnyTurn = TurnOptions<unknown, unknown>;

async function ownStep<Result>(
  scope: Scope,
  name: string,
  action: (world: StepWorld) => Promise<Result> | Result,
): Promise<Result> {
  const { execution, iterations, passes } = scope.play;
  if (typeof action !== 'function') throw new ProtocolError('step() takes a name and then a function.');
  const key = nextKey(scope, name);
  const worktree = scope.fork?.worktree ?? null;
  try {
    const work = async (): Promise<Result> => {
      const result = await action({
        ...worldOf(execution, worktree),
        ...commitsOf(execution, passes, key, worktree),
      });
      // Else a later wait would have what the step wrote after the gate taken for an edit of the operator's.
      if (!worktree && iterations.latest?.gate?.passed) await noteFilesAfresh(execution);
      return result;
    };
    return structuredClone(await step(execution, key, work, `The result of the step "${name}"`));
  } catch (error) {
    execution.keys.giveBack(key);
    throw error;
  }
}

/** The called protocol judges all that has not passed yet, so that nothing slips in between two gates. */
async function call(outer: Scope, name: string, task = outer.task): Promise<Gate | null> {
  const { execution, passes } = outer.play;
  const { called = {} } = execution.state.plan;
  const given = Object.hasOwn(called, name) ? called[name] : undefined;
  if (!given) {
    const declared = Object.keys(called);
    const hint = declared.length > 0 ? suggestion(name, declared) : `Add calls: ['${name}'] to the protocol.`;
    throw new ProtocolError(`"${name}" is not among the protocols that this one calls. ${hint}`);
  }
  const { judged } = passes;
  const passed = judged && { tree: judged.tree, commit: judged.commit, position: judged.position };
  const base = outer.fork ? outer.base : (passed ?? outer.base);
  const scope = innerScope(outer, name, {
    ...given,
    settings: given.byTask?.[outer.fork?.task?.id ?? ''] ?? given.settings,
    task,
    base,
    iteration: outer.fork && outer.iteration,
    label: outer.label,
  });
  const returned = await execution.ports.protocol(name).play(runOf(scope));
  return returned instanceof Object && returned.passed ? returned : null;
}
