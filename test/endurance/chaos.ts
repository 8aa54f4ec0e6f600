import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';
import { UsageError } from '../../src/base/errors.ts';
import { readJournal } from '../../src/engine/journal/file.ts';
import { fold } from '../../src/engine/state/fold/index.ts';
import { judgedIterations, runningTurns, waitingGate } from '../../src/engine/state/queries.ts';
import { fetchVitals, hostPid } from '../../src/host/client.ts';
import { sendCommand } from '../../src/host/send-command.ts';
import { RunRecords } from '../../src/runs/records.ts';
import { makeProject } from '../support/project.ts';
import { openFolder } from '../support/repository.ts';
import { EXAMPLE, makeExampleProject } from './chaos-example.ts';

/** What the operator says in every run, calm or not. Any other question is a fault of the run. */
const ANSWERS = { failure: 'retry', command: 'allow', 'human-gate': 'finish' };
/** About this many things happen to one run. */
const BLOWS_PER_RUN = 14;

/** Numbers from 0 to 1. The seed fixes what is done and after how many events; the scheduler adds its own chance. */
export function seeded(seed) {
  let count = 0;
  return () => createHash('sha256').update(`${seed} ${count++}`).digest().readUInt32BE() / 2 ** 32;
}

export async function leaveAlone(protocol) {
  const run = await start(protocol);
  await run.attendUntil(() => false);
  return run.conclude();
}

export async function disturb(protocol, { random, kills, mayKill, events }) {
  const run = await start(protocol);
  const pick = (items) => items[Math.floor(random() * items.length)];
  while (mayKill()) {
    const target = run.state().seq + 1 + Math.floor((random() * 2 * events) / BLOWS_PER_RUN);
    await run.attendUntil(({ seq }) => seq >= target);
    // Not to wait for anything: it moves the blow off the event, and into whatever follows.
    await sleep(random() * 150);
    if (run.state().outcome) break;
    const blow = pick([killHost, killHost, killHost, killAgent, killAgent, killTerminal, meddle, meddle]);
    const killed = await blow(run, pick);
    run.story.push(`after event ${run.state().seq}: ${blow.name}`);
    if (killed) kills[killed]++;
  }
  await run.attendUntil(() => false);
  return run.conclude();
}

async function killHost(run) {
  const isKilled = run.host.kill('SIGKILL');
  await run.host;
  await run.resume();
  return isKilled && 'host';
}

async function killAgent(run, pick) {
  await run.attendUntil((state) => runningTurns(state).length > 0 && !state.controls.frozen);
  const vitals = await fetchVitals(run.records);
  const pid = pick(Object.values(vitals?.turns ?? {}))?.pid;
  try {
    return pid && process.kill(pid, 'SIGKILL') && 'agent';
  } catch {
    return null;
  }
}

async function killTerminal(run) {
  const terminal = run.project.open(['attach']);
  const isAttached = await Promise.race([
    // The header, which is on every screen, the inbox's too.
    terminal.sees(/^ enbanc /).then(
      () => true,
      () => false,
    ),
    terminal.exited.then(() => false),
  ]);
  if (isAttached) process.kill(terminal.pid, 'SIGKILL');
  await (isAttached ? terminal.exited : terminal.close());
  return isAttached && 'terminal';
}

/** Commands that change when things happen, and not what is decided. `attendUntil` lifts each pause. */
async function meddle(run, pick) {
  const working = runningTurns(run.state());
  const retry = working.map(({ role }) => ({ name: 'retry', role })).slice(0, 1);
  await run.command(
    pick([{ name: 'pause' }, { name: 'freeze' }, { name: 'step' }, { name: 'hold-next-gate' }, ...retry]),
  );
  if (pick([true, false, false])) return killHost(run);
}

/** A built-in plays its demo. */
async function start(protocol) {
  const isExample = protocol === EXAMPLE;
  const project = isExample ? makeExampleProject() : makeProject();
  const runs = join(project.home, 'runs');
  const run = {
    project,
    story: [],
    host: isExample
      ? project.run('--protocol', protocol, '--wait')
      : project.enbanc('demo', protocol, '--wait'),
    records: null,
    state: () => fold(readJournal(run.records.journal).events),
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
