// Measures Enbanc beside tmux, git and a bare Node. Name some benchmarks to run only those. docs/performance.md has the method.
import { echo, flood, steady } from './panes.mjs';
import { queue } from './queue.mjs';
import { amongRuns, gitProcesses, iteration, resume, review, start, status } from './runs.mjs';
import { percentile, removeCodeCache } from './stage.mjs';
import { coldStats } from './stats.mjs';
import { enbanc, tmux } from './supervisors.mjs';

const ROUNDS = Number(process.env.BENCH_ROUNDS ?? 3);

const BENCHMARKS = {
  async flood() {
    const [ours, theirs] = await inTurns(
      () => flood(enbanc),
      () => flood(tmux),
    );
    const tenfold = await flood(enbanc, 10);
    compare('4 panes, 20 MB each: CPU, ms', ours.cpuMs, ['tmux', theirs.cpuMs], 0.5);
    compare('4 panes, 20 MB each: wall, ms', ours.wallMs, ['tmux', theirs.wallMs], 1);
    compare('peak memory in that flood, MB', ours.peakMb, ['limit', 200], 1);
    compare('peak memory at ten times the flood, MB', tenfold.peakMb, ['once', ours.peakMb], 1.15);
  },
  async echo() {
    const [ours, theirs] = await inTurns(
      () => echo(enbanc),
      () => echo(tmux),
    );
    compare('key to echo while 3 panes flood: median, ms', ours.medianMs, ['tmux', theirs.medianMs], 1);
    compare('key to echo while 3 panes flood: p99, ms', ours.p99Ms, ['tmux', theirs.p99Ms], 1);
  },
  async steady() {
    // All three together leave the cores nearly idle, so they need not take turns.
    const [{ ours, theirs, silent }] = await inTurns(async () => {
      const all = await Promise.all([steady(enbanc, true), steady(tmux, true), steady(enbanc, false)]);
      return { ours: all[0].percent, theirs: all[1].percent, silent: all[2].percent };
    });
    compare('4 panes, 20 lines a second: % of a core', ours, ['tmux', theirs], 2);
    compare('4 silent panes: % of a core', silent, ['limit', 1], 1);
  },
  async start() {
    const [first, usual, unwritable] = await inTurns(
      () => {
        removeCodeCache();
        return start({});
      },
      () => start({}),
      () => start({ isInstallWritable: false, earlierStarts: 1 }),
    );
    const node = ({ nodeMs }) => ['node -e 0', nodeMs];
    compare('start to first frame, ms', usual.firstFrameMs, node(usual), 8);
    compare(
      'the same in an install that cannot be written to, ms',
      unwritable.firstFrameMs,
      node(unwritable),
      12,
    );
    compare('the same at the very first start, with no code cache, ms', first.firstFrameMs, node(first));
    compare('start to the first frame that the host paints, ms', usual.liveMs, node(usual));
  },
  async status() {
    const [{ liveMs, nodeMs, passedMs, laterNodeMs }] = await inTurns(status);
    compare('status of a live run, ms', liveMs, ['node -e 0', nodeMs], 3);
    compare('status of a passed run, which asks git, ms', passedMs, ['node -e 0', laterNodeMs], 4);
  },
  async processes() {
    const [{ processes }] = await inTurns(gitProcesses);
    compare('git processes in a run of four turns', processes, ['limit', 50], 1);
  },
  async iteration() {
    const [{ iterationMs, gitStatusMs }, small] = await inTurns(
      () => iteration(20_000),
      () => iteration(2000),
    );
    compare('an iteration, 20,000 files, two judges, ms', iterationMs, ['git status', gitStatusMs], 25);
    compare('the same against a tenth of the files, ms', iterationMs, ['at 2,000', small.iterationMs], 12);
  },
  async review() {
    const [{ firstMs, laterMs, checkoutsMs, gitStatusMs }] = await inTurns(() => review(20_000));
    compare(
      'a first review of 50 files among 20,000, two judges, ms',
      firstMs,
      ['git status', gitStatusMs],
      30,
    );
    compare('a later one, ms', laterMs, ['git status', gitStatusMs], 30);
    compare('git alone, writing those files three times, ms', checkoutsMs, ['git status', gitStatusMs]);
  },
  async stored() {
    const [many, few] = await inTurns(
      () => amongRuns(200),
      () => amongRuns(20),
    );
    compare('a run among 200 stored runs, ms', many.runMs, ['among 20', few.runMs], 12);
    compare('list of 200 stored runs, ms', many.listMs, ['of 20', few.listMs], 12);
    compare('clean --dry-run of 200 stored runs, ms', many.cleanMs, ['of 20', few.cleanMs], 12);
  },
  async stats() {
    const [{ statsMs, nodeMs }] = await inTurns(() => coldStats(1000));
    compare('stats of 1,000 runs, with no code cache yet, ms', statsMs, ['node -e 0', nodeMs], 40);
  },
  async queue() {
    // The long one takes minutes, so it is run once.
    const [few] = await inTurns(() => queue(20));
    const many = await queue(200);
    compare('a queue of 200 tasks: wall, ms', many.wallMs, ['of 20', few.wallMs], 12);
    compare('the same: CPU of all its processes, ms', many.cpuMs, ['of 20', few.cpuMs], 12);
    compare('the same: CPU of the host alone, ms', many.ownMs, ['of 20', few.ownMs], 12);
    compare('the same: peak memory of the host, MB', many.peakMb, ['of 20', few.peakMb], 2);
  },
  async resume() {
    const [long, short] = await inTurns(
      () => resume(1000),
      () => resume(100),
    );
    compare('resume and attach at 1,000 iterations, ms', long.resumeMs, ['at 100', short.resumeMs], 12);
    compare('resume and attach at 1,000 iterations, MB', long.peakMb, ['at 100', short.peakMb], 12);
  },
};

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(BENCHMARKS);
const unknown = names.find((name) => !Object.hasOwn(BENCHMARKS, name));
if (unknown)
  throw new Error(`There is no benchmark "${unknown}". Choose among: ${Object.keys(BENCHMARKS).join(', ')}.`);
console.log('| Work | Enbanc | Against | Ratio | Target | |\n|---|---|---|---|---|---|');
for (const name of names) await BENCHMARKS[name]();
process.exit();

/** The median of each figure. The contenders take turns, so that other load on the machine falls on all alike. */
async function inTurns(...contenders) {
  const results = contenders.map(() => []);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [index, measure] of contenders.entries()) results[index].push(await measure());
  }
  const medianOf = (rounds, figure) =>
    percentile(
      rounds.map((round) => round[figure]),
      0.5,
    );
  return results.map((rounds) =>
    Object.fromEntries(Object.keys(rounds[0]).map((figure) => [figure, medianOf(rounds, figure)])),
  );
}

function compare(work, ours, [rival, theirs], target) {
  const figure = (value) => value.toFixed(value < 20 ? 1 : 0);
  const ratio = ours / theirs;
  const cells = [
    work,
    figure(ours),
    `${rival} ${figure(theirs)}`,
    ratio.toFixed(2),
    ...(target ? [target, ratio <= target ? 'met' : '**missed**'] : ['none', '']),
  ];
  console.log(`| ${cells.join(' | ')} |`);
}
