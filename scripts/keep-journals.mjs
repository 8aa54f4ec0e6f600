// Records the demo of each protocol that is named, for `test/journals/`. `operator` is a Tribunal full of controls.
// A journal that is there already is never changed.
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';

const ANSWERS = { command: 'allow', 'human-gate': 'finish' };

/** What the operator does at each gate that waits, in turn. */
const AT_GATES = [
  () => [['note', 'Keep it short'], ['freeze'], ['override', 'fail', '--reason', 'Not yet'], ['continue']],
  () => [['escalate', 'second-opinion', '--agent', 'scripted']],
  (events) => [['waive', lastFinding(events).id, '--reason', 'Out of scope']],
  () => [['rewind', '1']],
  () => [['override', 'pass', '--reason', 'Good enough']],
];

for (const name of process.argv.slice(2)) {
  if (name === 'operator') await keep(name, ['tribunal', '--pause-on', 'gate'], AT_GATES);
  else await keep(name, [name], []);
}

async function keep(name, demoArguments, atGates) {
  const stage = realpathSync(mkdtempSync(join(tmpdir(), 'enbanc-journal-')));
  const env = { PATH: process.env.PATH, HOME: stage, TMPDIR: stage, ENBANC_HOME: join(stage, 'records') };
  const enbanc = (...args) =>
    execa(process.execPath, [resolve('dist/enbanc.cjs'), ...args], { cwd: stage, env, extendEnv: false });
  const readStatus = async () => JSON.parse((await enbanc('status', '--json')).stdout);

  const { id } = JSON.parse((await enbanc('demo', ...demoArguments, '--detach', '--json')).stdout);
  const journal = join(env.ENBANC_HOME, 'runs', id, 'journal.jsonl');
  const pending = [...atGates];
  let status = await readStatus();
  while (status.outcome === null || status.pid !== null) {
    const [question] = status.questions;
    if (question) await enbanc('answer', ANSWERS[question.kind], '--question', question.id);
    else if (status.waiting_gate) {
      for (const command of pending.shift()?.(eventsIn(journal)) ?? [['continue']]) await enbanc(...command);
    }
    await sleep(500);
    status = await readStatus();
  }

  const anywhere = (text) =>
    text
      .replaceAll(status.dir, '/project')
      .replaceAll(stage, '')
      .replaceAll(resolve('dist'), '/enbanc')
      .replaceAll(process.execPath, 'node');
  const folder = `test/journals/v${eventsIn(journal)[0].v}`;
  if (existsSync(`${folder}/${name}.jsonl`)) console.log(`${folder}/${name}.jsonl is there already.`);
  else {
    const { records: _, ...expected } = status;
    mkdirSync(folder, { recursive: true });
    writeFileSync(`${folder}/${name}.jsonl`, anywhere(readFileSync(journal, 'utf8')));
    writeFileSync(`${folder}/${name}.status.json`, anywhere(`${JSON.stringify(expected, null, 2)}\n`));
  }
  rmSync(stage, { recursive: true, force: true });
}

function eventsIn(journal) {
  const lines = readFileSync(journal, 'utf8').trimEnd().split('\n');
  return lines.map((line) => JSON.parse(line));
}

function lastFinding(events) {
  return events.flatMap(({ review }) => review?.findings ?? []).findLast(({ blocking }) => blocking);
}
