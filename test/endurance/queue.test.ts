import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { findProgram, writeScript } from '../github/checkout.ts';
import { makeShellQueue } from '../support/shell-queue.ts';
import { attend } from './attended-run.ts';
import { killHost, seeded } from './chaos.ts';

const KILLS = Number(process.env.CHAOS_KILLS ?? 12);
const SEED = Number(process.env.CHAOS_SEED ?? 1);

const TASKS = {
  T01: 'shares fruit',
  T02: 'shares fruit',
  T03: 'shares fruit',
  T04: 'fails',
  T05: 'is alone',
  T06: 'is alone',
  T07: 'shares nuts',
  T08: 'shares nuts',
  T09: 'is never begun (depends on T04)',
  T10: 'comes later (depends on T02, T08)',
  T11: 'is alone',
  T12: 'is alone',
};
const PASSING = Object.keys(TASKS).filter((id) => id !== 'T04' && id !== 'T09');

/** Parts of git's command lines, which open a worktree, merge, commit, and close a worktree. */
const MOMENTS = [
  'branch --no-track',
  'worktree add',
  'reset --quiet * --[!a-z]',
  'trailers:key=Enbanc-Step',
  'enbanc: commit',
  'reset --quiet * --pathspec-from-file',
  'worktree remove',
  'update-ref -d refs/heads',
];
const BLOWS = [...MOMENTS.map(killHostAt), killAgent, killAgent, killHostSoon, killHostSoon];

test(`a queue has each passed task on its branch exactly once, however it is killed (seed ${SEED})`, {
  timeout: 300_000 + KILLS * 30_000,
}, async () => {
  const random = seeded(SEED);
  const kills = [];
  while (kills.length < KILLS) {
    const project = makeQueue();
    const before = checkoutOf(project);
    const run = await attend(project, project.enbanc('queue', 'tasks.md', '--parallel', '3', '--wait'));
    await run.attendUntil(({ turns }) => turns.length > 0);
    while (kills.length < KILLS && !run.state().outcome) {
      const target = run.state().seq + 1 + Math.floor(random() * 16);
      await run.attendUntil(({ seq }) => seq >= target);
      const killed = await BLOWS[kills.length % BLOWS.length](run, random);
      if (!killed) continue;
      kills.push(killed);
      run.story.push(`after event ${run.state().seq}: ${killed}`);
    }
    await run.attendUntil(() => false);

    const { story, ...result } = await run.conclude();
    const stateOf = (id) => ({ T04: 'failed', T09: 'skipped' })[id] ?? 'passed';
    expect(result, story).toMatchObject({
      decisions: { exitCode: 1, tasks: Object.keys(TASKS).map((id) => [id, stateOf(id)]) },
      repeatedTurns: [],
      processesLeft: [],
    });
    const { branch } = run.state().plan.worktree;
    expect(commitsOn(project, branch), story).toEqual(PASSING.map(expectedCommit));
    expect(project.events('task.merged').some(({ setback }) => setback?.includes('conflicts'))).toBe(true);
    expect(checkoutOf(project), story).toEqual(before);
    expect(project.git('for-each-ref', '--format=%(refname:short)'), story).toBe(`${branch}\nmain`);
    expect(readdirSync(join(project.dir, '.git/worktrees')), story).toHaveLength(1);
    const { sideWorktrees } = run.records;
    expect(existsSync(sideWorktrees) ? readdirSync(sideWorktrees) : [], story).toEqual([]);
    console.log(story);
  }
});

/** Its `git` kills the host at the command that the file `kill-host` names: in its place, or once it has run. */
function makeQueue() {
  const tasks = Object.entries(TASKS).map((task) => task.join(' '));
  const project = makeShellQueue(tasks, { files: { 'fruit.list': '', 'nuts.list': '' } });
  project.write({ 'README.md': 'edited\n', 'staged.txt': 'staged\n', 'mine.txt': 'untracked\n' });
  project.git('add', 'staged.txt');

  const [bin, order, git] = [
    join(project.stage, 'bin'),
    join(project.stage, 'kill-host'),
    findProgram('git'),
  ];
  mkdirSync(bin);
  writeScript(
    join(bin, 'git'),
    `if { read -r pid when moment <'${order}'; } 2>/dev/null; then
  case "$* " in *$moment*)
    if rm '${order}' 2>/dev/null; then
      [ "$when" = before ] || '${git}' "$@"
      kill -9 "$pid"
      exit 1
    fi ;;
  esac
fi
exec '${git}' "$@"`,
  );
  project.env.PATH = `${bin}:${project.env.PATH}`;
  return project;
}

function killHostAt(moment) {
  return async (run, random) => {
    const when = random() < 0.5 ? 'before' : 'after';
    if (!(await order(run, 'kill-host', `${run.host.pid} ${when} ${moment}\n`))) return null;
    await run.host;
    await run.resume();
    return `the host, ${when} git ${moment}`;
  };
}

async function killAgent(run) {
  return (await order(run, 'kill-agent', '')) && 'an agent';
}

async function killHostSoon(run, random) {
  // Not to wait for anything: it moves the blow off the event, and into whatever follows.
  await sleep(random() * 150);
  return !run.state().outcome && (await killHost(run)) && 'the host';
}

/** Whoever carries the order out removes its file. False if the run has ended first. */
async function order(run, name, text) {
  const path = join(run.project.stage, name);
  writeFileSync(`${path}.new`, text);
  renameSync(`${path}.new`, path);
  await run.attendUntil(() => !existsSync(path));
  const isCarriedOut = !existsSync(path);
  rmSync(path, { force: true });
  return isCarriedOut;
}

function checkoutOf({ git, read }) {
  return [git('status', '--porcelain=v2', '--branch'), git('diff'), read('mine.txt')];
}

/** By subject, each with the lines that it adds and removes. */
function commitsOn({ git }, branch) {
  const commits = git('rev-list', `main..${branch}`).split('\n');
  return commits
    .map((commit) => ({
      subject: git('show', '--no-patch', '--format=%s', commit),
      files: git('show', '--format=', '--name-only', commit).split('\n'),
      lines: git('show', '--format=', commit, '--', '*.list', 'tasks.md').match(/^[+-](?![+-]{2} ).*/gm),
    }))
    .sort((one, other) => one.lines.at(-1).localeCompare(other.lines.at(-1)));
}

function expectedCommit(id) {
  const text = TASKS[id];
  const shared = /shares (\w+)/.exec(text)?.slice(1) ?? [];
  return {
    subject: expect.stringContaining(text.replace(/ \(.*/, '')),
    files: [`${id}.txt`, ...shared.map((name) => `${name}.list`), 'tasks.md'],
    lines: [...shared.map(() => `+${id}`), `-- [ ] ${id} ${text}`, `+- [x] ${id} ${text}`],
  };
}
