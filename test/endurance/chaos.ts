import { createHash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { runningTurns } from '../../src/engine/state/queries.ts';
import { fetchVitals } from '../../src/host/client.ts';
import { makeProject } from '../support/project.ts';
import { attend } from './attended-run.ts';
import { EXAMPLE, makeExampleProject } from './chaos-example.ts';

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

export async function killHost(run) {
  const isKilled = run.host.kill('SIGKILL');
  await run.host;
  await run.resume();
  return isKilled && 'host';
}

async function killAgent(run, pick) {
  await run.attendUntil((state) => runningTurns(state).length > 0 && !state.controls.frozen);
  // A rival author that fails twice drops out, which is rightly another decision.
  const { plan, setbacks } = run.state();
  if (plan.protocol === 'best-of' && runningTurns(run.state()).some(({ key }) => setbacks.has(key)))
    return null;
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
function start(protocol) {
  const isExample = protocol === EXAMPLE;
  const project = isExample ? makeExampleProject() : makeProject();
  return attend(
    project,
    isExample ? project.run('--protocol', protocol, '--wait') : project.enbanc('demo', protocol, '--wait'),
  );
}
