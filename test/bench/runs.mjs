// What Enbanc itself takes to start, to report, to go round, and to take up a long run.
import { chmodSync, cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { onStage, percentile, timed } from './stage.mjs';

const SAMPLES = 15;
/** The least that any review takes whose check and two judges each have files of their own. */
const THREE_CHECKOUTS = `for copy in "$HOME/one" "$HOME/two" "$HOME/three"; do
  mkdir "$copy"; GIT_INDEX_FILE="$copy.index" git --work-tree="$copy" read-tree --reset -u HEAD &
done; wait`;

/** After `earlierStarts` in the same install and home. A run's first frame comes from its plan, and the live ones from its host. */
export function start({ earlierStarts = 0, ...install }) {
  return onStage(async (stage) => {
    stage.commitProject();
    const open = async () => {
      const session = stage.openEnbanc('run', 'Be measured', '--yes', '--pause-on', 'gate');
      const [first, live] = await Promise.all([session.sees('enbanc · tribunal'), session.sees('q leave')]);
      await session.sees('paused at the gate');
      stage.enbanc('stop');
      await session.close();
      await stage.untilNoHost();
      stage.run('git', 'clean', '--force', '--quiet');
      return { firstFrameMs: first - session.startedAt, liveMs: live - session.startedAt };
    };
    for (let count = 0; count < earlierStarts; count++) await open();
    return { ...(await open()), nodeMs: mediansInTurns(() => bareNode(stage))[0] };
  }, install);
}

export function status() {
  return onStage(async (stage) => {
    stage.commitProject();
    const inTurns = () =>
      mediansInTurns(
        () => stage.enbanc('status'),
        () => bareNode(stage),
      );
    const session = stage.openEnbanc('run', 'Be measured', '--yes', '--pause-on', 'gate');
    await session.sees('paused at the gate');
    const [liveMs, nodeMs] = inTurns();
    stage.enbanc('override', 'pass', '--reason', 'To be measured');
    await session.sees('overridden');
    const [passedMs, laterNodeMs] = inTurns();
    await session.close();
    return { liveMs, nodeMs, passedMs, laterNodeMs };
  });
}

/** Of a run with an author, two judges and the judge of their verdicts. */
export function gitProcesses() {
  return onStage((stage) => {
    stage.commitProject();
    const git = stage.run('sh', '-c', 'command -v git').trim();
    const count = join(stage.folder, 'count');
    stage.write('bin/git', `#!/bin/sh\nprintf . >>'${count}'\nexec '${git}' "$@"\n`);
    chmodSync(join(stage.folder, 'bin/git'), 0o755);
    stage.enbanc('run', 'Be measured', '--max-iterations', '1');
    const processes = readFileSync(count).length;
    if (eventsOf(stage).filter(({ type }) => type === 'turn.finished').length !== 4)
      throw new Error('The run did not have four turns.');
    return { processes };
  });
}

/** The agents' own time, a few milliseconds each, is left in. */
export function iteration(files) {
  return onStage(async (stage) => {
    writeSources(stage, files, 'value');
    stage.commitProject();
    stage.enbanc('run', 'Be measured', '--max-iterations', '5');
    await untilCopiesAreGone(stage);
    const ends = eventsOf(stage).flatMap(({ type, at }) => (type === 'gate.decided' ? Date.parse(at) : []));
    return {
      iterationMs: percentile(
        ends.slice(1).map((end, index) => end - ends[index]),
        0.5,
      ),
      gitStatusMs: mediansInTurns(() => stage.run('git', 'status'))[0],
    };
  });
}

/** The whole command, for a change to 50 files: the project's first review, and one after a further change. */
export function review(files) {
  return onStage(async (stage) => {
    writeSources(stage, files, 'value');
    stage.commitProject();
    // As in a clone.
    stage.run('git', 'repack', '-a', '-d', '--quiet');
    const reviewOf = async (name) => {
      writeSources(stage, 50, name);
      const ms = timed(() => stage.enbanc('review', '--check', 'true'));
      if (stage.status().outcome !== 'rejected') throw new Error('The review did not come to its end.');
      await untilCopiesAreGone(stage);
      return ms;
    };
    const [gitStatusMs] = mediansInTurns(() => stage.run('git', 'status'));
    const [firstMs, laterMs] = [await reviewOf('first'), await reviewOf('later')];
    return {
      gitStatusMs,
      firstMs,
      laterMs,
      checkoutsMs: timed(() => stage.run('sh', '-c', THREE_CHECKOUTS)),
    };
  });
}

/** One real run is copied under other ids, with its snapshots. */
export function amongRuns(count) {
  return onStage((stage) => {
    stage.commitProject();
    const run = () => stage.enbanc('run', 'Be measured', '--max-iterations', '1');
    run();
    const { id, records } = stage.status();
    const journal = readFileSync(journalOf(stage), 'utf8');
    for (let copy = 1; copy < count; copy++) {
      cpSync(records, `${records}-${copy}`, { recursive: true });
      writeFileSync(`${records}-${copy}/journal.jsonl`, journal.replaceAll(id, `${id}-${copy}`));
    }
    if (JSON.parse(stage.enbanc('list', '--json').stdout).length !== count)
      throw new Error('The copies are not listed.');
    stage.run('git', 'clean', '--force', '--quiet');
    return {
      listMs: timed(() => stage.enbanc('list')),
      cleanMs: timed(() => stage.enbanc('clean', '--dry-run')),
      runMs: timed(run),
    };
  });
}

/** From `enbanc resume` until the run has caught up and is on screen. One real iteration is repeated in the journal. */
export function resume(iterations) {
  return onStage(async (stage) => {
    stage.commitProject();
    stage.enbanc('run', 'Be measured', '--max-iterations', '1');
    lengthen(stage, iterations);
    const session = stage.openEnbanc('resume', '--max-iterations', String(iterations + 1));
    const resumeMs = (await session.sees('paused before actor')) - session.startedAt;
    session.adopt(stage.status().pid);
    const { peakMb } = session.cost();
    stage.enbanc('stop');
    await session.close();
    return { resumeMs, peakMb };
  });
}

/** Large ones are removed after the command has ended, which is not to slow what is measured next. */
async function untilCopiesAreGone(stage) {
  while (existsSync(join(stage.folder, 'enbanc-work'))) await sleep(100);
}

function bareNode(stage) {
  stage.run(process.execPath, '-e', '0');
}

function writeSources(stage, count, name) {
  for (let file = 0; file < count; file++)
    stage.write(`project/src/${file % 200}/${file}.js`, `export const ${name} = ${file};\n`.repeat(20));
}

function mediansInTurns(...commands) {
  const samples = Array.from({ length: SAMPLES }, () => commands.map(timed));
  return commands.map((_, index) =>
    percentile(
      samples.map((times) => times[index]),
      0.5,
    ),
  );
}

function lengthen(stage, iterations) {
  const events = eventsOf(stage);
  const first = events.findIndex(({ type }) => type === 'iteration.started');
  const round = events.slice(first, -1);
  const turns = round.filter(({ type }) => type === 'turn.started').length;
  const renumbered = (number) => (key, value) => {
    if (key === 'iteration') return number;
    if (key === 'turn') return value + (number - 1) * turns;
    return key === 'key' ? value.replace(/^(iteration\/)?1\b/, `$1${number}`) : value;
  };
  const rounds = Array.from({ length: iterations }, (_, index) =>
    JSON.parse(JSON.stringify(round, renumbered(index + 1))),
  );
  const pause = { ...events.at(-1), type: 'operator.paused' };
  const lines = [...events.slice(0, first), ...rounds.flat(), pause].map((event, index) =>
    JSON.stringify({ ...event, seq: index + 1 }),
  );
  writeFileSync(journalOf(stage), `${lines.join('\n')}\n`);
}

function journalOf(stage) {
  return join(stage.status().records, 'journal.jsonl');
}

function eventsOf(stage) {
  return readFileSync(journalOf(stage), 'utf8')
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
}
