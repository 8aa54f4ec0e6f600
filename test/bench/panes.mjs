// What four panes cost, under any supervisor.
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { onStage, percentile } from './stage.mjs';

const PANES = [0, 1, 2, 3];
const AFTER_GO = 'while [ ! -e go ]; do sleep 0.02; done';
const STAY = 'exec sleep 3600';
const KEYS = 300;

const ECHO = `let count = 0;
process.stdin.setRawMode(true).on('data', (keys) => process.stdout.write('\\rKEY<' + (count += keys.length) + '>'));
process.stdout.write('KEY<0>');`;

const TRICKLE = `const lines = require('node:fs').readFileSync('log', 'utf8').split('\\n');
let next = process.argv[2] * 100;
setInterval(() => console.log(lines[next++ % lines.length]), 50);`;

/** Every pane prints 20 MB, `times` over. It ends when the last line is on screen. */
export function flood(supervisor, times = 1) {
  const bodies = PANES.map(
    (pane) => `${AFTER_GO}\ncat${' log'.repeat(times)}\necho 'DONE<${pane}>'\n${STAY}`,
  );
  return withPanes(supervisor, bodies, 20e6, async (session, go) => {
    await sleep(1000);
    const before = session.cost();
    const startedAt = go();
    const wallMs = (await session.sees(...PANES.map((pane) => `DONE<${pane}>`))) - startedAt;
    // Work that was put off counts too.
    await sleep(300);
    const { cpuMs, peakMb } = session.cost();
    return { wallMs, cpuMs: cpuMs - before.cpuMs, peakMb };
  });
}

/** From a key to its echo on screen, while the other three panes flood. */
export function echo(supervisor) {
  const bodies = PANES.map((pane) =>
    pane === 0 ? `exec '${process.execPath}' echo.cjs` : `${AFTER_GO}\nwhile cat log; do :; done`,
  );
  return withPanes(supervisor, bodies, 5e6, async (session, go) => {
    await session.sees('KEY<0>');
    go();
    await sleep(1000);
    const samples = [];
    while (samples.length < KEYS) {
      const sentAt = performance.now();
      session.press('a');
      samples.push((await session.sees(`KEY<${samples.length + 1}>`)) - sentAt);
      // Uneven, so as not to fall in with a frame clock.
      await sleep(10 + ((samples.length * 7) % 23));
    }
    return { medianMs: percentile(samples, 0.5), p99Ms: percentile(samples, 0.99) };
  });
}

/** The share of a core while every pane prints 20 lines a second, or nothing. */
export function steady(supervisor, isPrinting) {
  const bodies = PANES.map((pane) => (isPrinting ? `exec '${process.execPath}' trickle.cjs ${pane}` : STAY));
  return withPanes(supervisor, bodies, 5e5, async (session) => {
    // In the first half minute V8 shrinks its heap, once, for about 0.5 s of CPU.
    await sleep(30_000);
    const [before, startedAt] = [session.cost(), performance.now()];
    await sleep(15_000);
    return { percent: (100 * (session.cost().cpuMs - before.cpuMs)) / (performance.now() - startedAt) };
  });
}

function withPanes(supervisor, bodies, logBytes, measure) {
  return onStage(async (stage) => {
    stage.write('log', makeLog(logBytes));
    stage.write('echo.cjs', ECHO);
    stage.write('trickle.cjs', TRICKLE);
    const scripts = bodies.map((body, pane) => {
      // The pause lets the last pane open before the first one's sign scrolls away.
      stage.write(
        `pane${pane}.sh`,
        `cd '${stage.folder}'\necho 'READY<${pane}>'\nwhile [ ! -e open ]; do sleep 0.05; done\n${body}\n`,
      );
      return join(stage.folder, `pane${pane}.sh`);
    });
    const { session, stop } = await supervisor(stage, scripts);
    stage.write('open', '');
    try {
      return await measure(session, () => {
        stage.write('go', '');
        return performance.now();
      });
    } finally {
      stop();
      await session.close();
    }
  });
}

/** Coloured log lines of about 110 bytes, the same every time. */
function makeLog(bytes) {
  const levels = ['32mINFO ', '33mWARN ', '36mDEBUG', '1;31mERROR'];
  const routes = ['users', 'orders/recent', 'search', 'assets/app.js', 'health'];
  let log = '';
  for (let line = 0, seed = 1; log.length < bytes; line++) {
    seed = (seed * 48_271) % 2_147_483_647;
    const time = `\x1b[2m${new Date(line * 37).toISOString().slice(11, 23)}\x1b[0m`;
    const source = `\x1b[${levels[seed % 4]}\x1b[0m \x1b[38;5;${33 + (seed % 180)}m[api]\x1b[0m`;
    log += `${time} ${source} GET /v1/${routes[seed % 5]}/${seed % 9973} req=${seed.toString(16)} seq=${line} in ${seed % 900}ms\n`;
  }
  return log;
}
