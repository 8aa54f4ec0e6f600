import { setMaxListeners } from 'node:events';
import { failureMessage } from '../base/disk-errors.ts';
import { errorMessage } from '../base/errors.ts';
import { counted } from '../base/quantities.ts';
import type { Event, EventBody } from './journal/events.ts';
import type { RunLog } from './journal/run-log.ts';
import type { Ports, Replaced, WorkspacePort } from './ports.ts';
import { DivergenceError, ProtocolError, placeInSources } from './protocol-error.ts';
import { CHOICES, type Question } from './questions.ts';
import { recoveryCommand } from './recovery.ts';
import { ask, questionAsked } from './scope/ask.ts';
import { Execution } from './scope/execution.ts';
import { lastLosses } from './scope/ignored-files.ts';
import { playProtocol } from './scope/open-run.ts';
import { standingRecords } from './scope/output.ts';
import { isOnlyReview, iterationRecord, needsPerson, pathsOf } from './state/queries.ts';
import type { Note, RunState } from './state/state.ts';
import { allowanceOfNote, citeNote, unreadNotes } from './turn/notes.ts';
import type { Outcome, Snapshot } from './vocabulary.ts';

/**
 * Calls the protocol's function, again after every supersession, until the run has an outcome or a
 * headless run needs a person. Rejects only when the journal cannot be written.
 */
export async function drive(log: RunLog, ports: Ports): Promise<void> {
  while (log.state.outcome === null) {
    const ending = await execute(log, ports);
    if (ending === 'leave') return;
  }
}

/** Carries out the commands that need no protocol: putting files back, and stopping. */
export async function settleCommands(log: RunLog, workspace: WorkspacePort): Promise<void> {
  const { state } = log;
  try {
    if (state.controls.restoring !== null) await putBack(log, workspace, state.controls.restoring);
  } finally {
    if (state.controls.stopping) log.record(...(await finishing(state, workspace, 'stopped')));
  }
}

async function putBack(log: RunLog, workspace: WorkspacePort, iteration: number): Promise<void> {
  const { state } = log;
  const { candidate, restorePoint } = iterationRecord(state, iteration);
  if (!candidate) return;
  for (const worktree of state.controls.abandonedForks) {
    const commit = await workspace.worktrees.close(worktree);
    const text =
      commit && `The rewind closed ${worktree.name}. To get a file of it: ${recoveryCommand({ commit })}`;
    if (text) log.record({ type: 'warning.raised', text });
  }

  const { paths, tip, ...replaced } = restorePoint
    ? await workspace.commits.rewind(restorePoint)
    : { ...(await restore(state, workspace, candidate)), tip: null };
  await workspace.writeRecords(standingRecords(state));
  log.record({ type: 'candidate.restored', iteration, replaced, paths, tip: tip ?? undefined });
}

/** A review has written none of the user's files, so it has none to put back. */
async function restore(state: RunState, workspace: WorkspacePort, target: Snapshot): Promise<Replaced> {
  return isOnlyReview(state)
    ? { ...(await workspace.snapshot('before-restore')), paths: [] }
    : workspace.restore(target);
}

async function execute(log: RunLog, ports: Ports): Promise<'again' | 'leave'> {
  let ending: 'again' | 'leave' = 'again';
  const leaveIfStuck = (): void => {
    // Waiting a moment lets a step that has just finished hand over to the next.
    setImmediate(() => {
      const isStuck = ports.audience() === 'headless' && !execution.isBusy && needsPerson(log.state);
      if (!isStuck || execution.signal.aborted) return;
      execution.tryFlushShown();
      ending = 'leave';
      execution.abort();
    });
  };
  const execution = new Execution(log, ports, leaveIfStuck);
  setMaxListeners(0, execution.signal);
  const unsubscribe = log.subscribe((events) =>
    events.some(endsExecution) ? execution.abort() : leaveIfStuck(),
  );
  ports.onAudienceChange(leaveIfStuck);
  leaveIfStuck();
  let fault: Question | null = null;
  try {
    if (!log.state.controls.stopping) await execution.until(({ questions }) => !questions.some(isFault));
    await execution.effect(() => settleCommands(log, ports.workspace));
    if (log.state.outcome === null) {
      await execution.effect(() => ports.startService());
      const outcome = await playProtocol(execution);
      execution.flushShown();
      await finish(execution, outcome);
    }
  } catch (error) {
    if (!execution.signal.aborted) fault = faultQuestion(error, log.state);
  }
  unsubscribe();
  execution.abort();
  await execution.settled();
  if (fault && log.state.outcome === null) log.record(questionAsked(log.state, fault));
  return ending;
}

/** A note may come after the last gate, even while the result is being delivered. */
async function finish(execution: Execution, outcome: Outcome): Promise<void> {
  const { state, ports } = execution;
  const unread = (): Note[] => (outcome === 'accepted' ? unreadNotes(state) : []);
  while (state.outcome === null) {
    const notes = unread();
    if (notes.length > 0) {
      await ask(execution, lateNotesQuestion(notes));
      execution.record({
        type: 'operator.allowed',
        ids: notes.map(allowanceOfNote),
        what: notes.map(({ text }) => text),
      });
    }
    await execution.effect(async () => {
      const events = await finishing(state, ports.workspace, outcome, execution.signal);
      if (unread().length === 0) execution.record(...events);
    });
  }
}

function lateNotesQuestion(notes: Note[]): Question {
  return {
    key: `late-notes/${notes.at(-1)?.id}`,
    kind: 'note',
    text: `The work has passed its last gate, and no turn is left to receive ${counted(notes.length, 'note')} of yours.`,
    detail: notes.map(citeNote).join('\n'),
    role: null,
    choices: [{ id: 'allow', label: 'Finish all the same' }, CHOICES.stop],
  };
}

/** The files are safe in their folder either way, so a commit that fails changes no outcome. */
async function finishing(
  state: RunState,
  workspace: WorkspacePort,
  outcome: Outcome,
  signal?: AbortSignal,
): Promise<EventBody[]> {
  const tree =
    state.plan.commits !== null && outcome !== 'stopped'
      ? await treeAtEnd(state, workspace, outcome)
      : undefined;
  const finished = { type: 'run.finished', outcome, tree } as const;
  const losses = await lastLosses(state, workspace);
  try {
    const { patch, unfinished, warnings = [] } = (await workspace.deliver(outcome, signal)) ?? {};
    return [
      ...losses,
      ...warnings.map(
        (text): EventBody => ({ type: 'warning.raised', text, isOfStop: outcome === 'stopped' || undefined }),
      ),
      ...(outcome === 'stopped' ? await wayBack(state, workspace) : []),
      { ...finished, patch, unfinished },
    ];
  } catch (error) {
    return [
      ...losses,
      { type: 'warning.raised', text: `The result is not on its branch: ${errorMessage(error)}` },
      finished,
    ];
  }
}

/**
 * The files that the outcome is about, where the protocol has added its own since the gate. An edit of the operator's
 * since then was never judged, so it is left out, and makes the pass stale.
 */
async function treeAtEnd(state: RunState, workspace: WorkspacePort, outcome: Outcome): Promise<string> {
  const now = await workspace.currentTree();
  const edits = state.operatorEdits.slice(state.editsBeforePass);
  if (!edits[0] || outcome !== 'accepted') return now;
  const edited = new Set(edits.flatMap(({ paths }) => paths));
  const changes = await workspace.changes(edits[0].before, now);
  return pathsOf(changes).some((path) => edited.has(path)) ? edits[0].before : now;
}

/** A protocol that commits may have moved the checkout, and a stop gives it no chance to say so. */
async function wayBack({ plan, base }: RunState, workspace: WorkspacePort): Promise<EventBody[]> {
  if (plan.commits === null || plan.worktree || !base) return [];
  const [from, { branch }] = [base.position, await workspace.position()];
  if (branch === null || branch === from.branch) return [];
  const back = from.branch ?? `--detach ${from.head?.slice(0, 12)}`;
  const text = `When the run was stopped, the checkout was on ${branch}. To go back: git switch ${back}`;
  return [{ type: 'warning.raised', text, isOfStop: true }];
}

function endsExecution({ type }: Event): boolean {
  return type === 'steps.superseded' || type === 'operator.stopped' || type === 'protocol.reloaded';
}

function isFault(question: Question): boolean {
  return question.kind === 'fault';
}

function faultQuestion(error: unknown, { sources }: RunState): Question {
  const [text = 'Unknown error', ...detail] = failureMessage(error).split('\n');
  const place = placeInSources(error, sources);
  const isUsers = Object.keys(sources).length > 0 && (place !== null || error instanceof ProtocolError);
  const advice =
    'The run keeps the code that it began with. Once you have mended the file, run `enbanc resume --reload`.';
  return {
    key: 'fault',
    kind: 'fault',
    text: `The run cannot go on: ${place ? `${place}: ` : ''}${text}`,
    detail: [...detail, ...(isUsers ? [advice] : [])].join('\n'),
    role: null,
    choices: [
      CHOICES.retry,
      ...(isUsers ? [CHOICES.reload] : []),
      ...(error instanceof DivergenceError ? [CHOICES.leavePath] : []),
      CHOICES.stop,
    ],
  };
}
