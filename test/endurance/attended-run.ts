import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';
import { UsageError } from '../../src/base/errors.ts';
import { readJournal } from '../../src/engine/journal/file.ts';
import { fold } from '../../src/engine/state/fold/index.ts';
import { judgedIterations, waitingGate } from '../../src/engine/state/queries.ts';
import { taskState } from '../../src/engine/state/tasks.ts';
import { hostPid } from '../../src/host/client.ts';
import { sendCommand } from '../../src/host/send-command.ts';
import { RunRecords } from '../../src/runs/records.ts';
import { openFolder } from '../support/repository.ts';

/** What the operator says in every run, calm or not. Any other question is a fault of the run. */
const ANSWERS = {
  failure: 'retry',
  command: 'allow',
  'human-gate': 'finish',
  gate: 'continue',
  pick: 'continue',
};

/** Follows the project's only run, which `host` is starting, as its operator. */
export async function attend(project, host) {
  const runs = join(project.home, 'runs');
  let last = null;
  const run = {
    project,
    story: [],
    host,
    records: null,
    state() {
      const { size } = statSync(run.records.journal);
      if (last?.size !== size) last = { size, state: fold(readJournal(run.records.journal).events) };
      return last.state;
    },
    // The run may have moved on, so that the command no longer fits.
    command: (command) => sendCommand(run.records, command).catch((error) => expectRefusal(run, error)),
    async resume() {
      run.host = project.enbanc('resume', '--wait');
      await expect.poll(() => hostPid(run.records) === run.host.pid || run.host.exitCode !== null).toBe(true);
    },
    attendUntil: (isMet) => attendUntil(run, isMet),
    conclude: () => conclude(run),
  };
  await expect.poll(() => existsSync(runs) && readdirSync(runs).length).toBe(1);
  run.records = new RunRecords(join(runs, readdirSync(runs)[0]));
  await expect.poll(() => hostPid(run.records)).not.toBeNull();
  return run;
}

function expectRefusal(run, error) {
  if (!(error instanceof UsageError) && !run.state().outcome) throw error;
}

/** Plays the operator, until the condition holds or the run is over. */
async function attendUntil(run, isMet) {
  for (let state = run.state(); !state.outcome && !isMet(state); state = run.state()) {
    const [question] = state.questions;
    if (run.host.exitCode !== null && !run.state().outcome)
      throw new Error(`The host left:\n${(await run.host).stderr}`);
    if (question && !ANSWERS[question.kind]) {
      throw new Error(`${question.kind}: ${question.text}\n${question.detail}\n${run.story.join('\n')}`);
    }
    if (question)
      await run.command({ name: 'answer', question: question.id, choice: ANSWERS[question.kind] });
    else if (state.controls.paused || state.controls.frozen || waitingGate(state))
      await run.command({ name: 'continue' });
    await sleep(40);
  }
}

async function conclude(run) {
  const { exitCode } = await run.host;
  await expect.poll(() => hostPid(run.records)).toBeNull();
  const { events } = readJournal(run.records.journal);
  const state = fold(events);
  const { git } = openFolder(state.plan.repository.root);
  const decisions = {
    exitCode,
    outcome: state.outcome,
    gates: judgedIterations(state).map(({ gate }) => [gate.passed, gate.decision.reason]),
    // Which of a queue's tasks merges first, and so which one conflicts and has more gates, is left to chance.
    tasks: [...state.tasks.values()].map((task) => [task.id, taskState(state, task)]),
    picked: state.pick && state.submissions.get(state.pick.chosen).label,
    // A builder that dies hands its task to another, whose name is then in the subject.
    commits: git('log', '--format=%s')
      .split('\n')
      .map((subject) => subject.replace(/: merged from.*/, ''))
      .sort(),
  };
  return {
    decisions,
    events: events.length,
    repeatedTurns: repeatedTurns(events),
    processesLeft: processesWith(`ENBANC_HOME=${run.project.home}`),
    story: run.story.join('\n'),
  };
}

function repeatedTurns(events) {
  const keys = new Map();
  const finished = new Set();
  const repeated = [];
  for (const event of events) {
    if (event.type === 'turn.started' && finished.has(event.key)) repeated.push(event.key);
    if (event.type === 'turn.started') keys.set(event.turn, event.key);
    if (event.type === 'turn.finished') finished.add(keys.get(event.turn));
    // A retry that arrives as its turn ends, at a waiting gate, asks for that review again.
    if (event.type === 'steps.superseded' && event.why.endsWith('was asked to review again')) {
      for (const key of event.keys) finished.delete(key);
    }
  }
  return repeated;
}

function processesWith(variable) {
  return readdirSync('/proc').flatMap((pid) => {
    try {
      const isOurs = readFileSync(`/proc/${pid}/environ`, 'utf8').split('\0').includes(variable);
      return isOurs ? readFileSync(`/proc/${pid}/cmdline`, 'utf8').replaceAll('\0', ' ') : [];
    } catch {
      return [];
    }
  });
}
