import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
import { writeScript } from '../../github/checkout.ts';
import { startGitHub } from '../../support/github.ts';
import { ENBANC } from '../../support/project.ts';
import { makeFolder, openFolder } from '../../support/repository.ts';
import { makeShellQueue } from '../../support/shell-queue.ts';

const workflow = parse(readFileSync('examples/workflows/queue.yml', 'utf8'));
const { jobs } = workflow;

/** A repository on the stand-in for GitHub, whose jobs each run on a machine of their own. */
async function makeActions(tasks, options?) {
  const github = await startGitHub();
  onTestFinished(() => github.close());
  github.addRemote(makeShellQueue(tasks, options).dir);
  const [artifacts, bin] = [makeFolder(), makeFolder()];
  writeScript(join(bin, 'enbanc'), `exec '${process.execPath}' '${ENBANC}' "$@"`);

  /** `given` says what the expressions come to. Only the steps that install something are left out. */
  async function play(name, given = {}) {
    const [home, temp] = [openFolder(makeFolder()), makeFolder()];
    const known = {
      ...{ 'inputs.list': 'tasks.md', 'runner.temp': temp, 'secrets.ANTHROPIC_API_KEY': 'none' },
      ...{ 'github.token': 'actions', 'github.run_id': '7', 'github.run_attempt': '1', ...given },
    };
    const fill = (fields = {}) =>
      Object.fromEntries(
        Object.entries(fields).map(([field, value]) => [
          field,
          String(value).replaceAll(/\$\{\{ (.*?) \}\}/g, (_, each) => known[each] ?? expect.fail(each)),
        ]),
      );
    home.write({ output: '', summary: '', turns: '' });
    const machine = {
      ...{ ...github.env, ...github.tokenOf(''), PATH: `${bin}:${process.env.PATH}`, HOME: home.dir },
      ...{ TMPDIR: temp, RUNNER_TEMP: temp, XDG_STATE_HOME: join(home.dir, 'state') },
      ...{ GITHUB_ACTIONS: 'true', GITHUB_REPOSITORY: 'acme/shop', GITHUB_REF_NAME: 'main' },
      ...{ GITHUB_OUTPUT: join(home.dir, 'output'), GITHUB_STEP_SUMMARY: join(home.dir, 'summary') },
    };

    const [exitCodes, log] = [[], []];
    for (const step of jobs[name].steps) {
      if (exitCodes.some(Boolean) && !step.if?.includes('!cancelled()')) continue;
      const { path, name: artifact, pattern, repository } = fill(step.with);
      if (step.uses?.includes('checkout') && !repository)
        home.git('clone', '--quiet', '--depth=1', `file://${github.bare}`, path);
      if (step.uses?.includes('upload') && existsSync(path))
        cpSync(path, join(artifacts, artifact), { recursive: true });
      if (step.uses?.includes('download')) {
        const wanted = new RegExp(`^${artifact ?? pattern.replace('*', '.*')}$`);
        for (const each of readdirSync(artifacts).filter((each) => wanted.test(each)))
          cpSync(join(artifacts, each), path, { recursive: true });
      }
      if (!step.run || step.name.startsWith('Install')) continue;
      const { exitCode, all } = await execa(
        'bash',
        ['--noprofile', '--norc', '-eo', 'pipefail', '-c', step.run],
        {
          cwd: join(home.dir, workflow.defaults.run['working-directory']),
          env: { ...machine, ...fill({ ...workflow.env, ...jobs[name].env, ...step.env }) },
          ...{ extendEnv: false, reject: false, stdin: 'ignore', all: true },
        },
      );
      exitCodes.push(exitCode);
      log.push(all);
    }
    return {
      exitCodes,
      log: log.join('\n'),
      outputs: Object.fromEntries(
        [...home.read('output').matchAll(/^(.+?)=(.*)$/gm)].map((each) => each.slice(1)),
      ),
      summary: home.read('summary'),
      authored: home.read('turns').match(/(?<=^work ).*/gm) ?? [],
    };
  }
  return {
    github,
    play,
    artifact: (path) => readFileSync(join(artifacts, path), 'utf8'),
    artifacts: () =>
      readdirSync(artifacts, { recursive: true })
        .filter((path) => path.includes('/'))
        .sort(),
  };
}

test('ready tasks run in jobs of their own, and the next job merges them, runs the rest, and pays for no failed one again', async () => {
  const { github, play, artifacts } = await makeActions(
    [
      'T1 shares fruit',
      'T2 shares fruit',
      'T3 fails',
      'T4 needs it (depends on T3)',
      'T5 needs that (depends on T4)',
      'T6 comes later (depends on T1)',
    ],
    {
      files: { 'fruit.list': '' },
      config: { checks: ['test -z "$GH_TOKEN$GITHUB_TOKEN$GITHUB_OUTPUT$GITHUB_STEP_SUMMARY"'] },
    },
  );
  const { ready } = (await play('list')).outputs;
  expect(JSON.parse(ready)).toEqual(['T1', 'T2', 'T3']);

  const tasks = await Promise.all(JSON.parse(ready).map((id) => play('task', { 'matrix.id': id })));
  expect(
    tasks.map(({ exitCodes }) => exitCodes.join()),
    tasks[0].log,
  ).toEqual(['0,0,0', '0,0,0', '1,0,0']);
  expect(artifacts().join(' ')).toBe(
    'task-T1/T1.bundle task-T1/T1.md task-T2/T2.bundle task-T2/T2.md task-T3/T3.md task-T3/T3.patch',
  );
  expect(tasks[2].summary).toContain('It is wrong.');

  const merge = await play('merge', { 'needs.list.outputs.ready': ready });
  expect(merge, merge.log).toMatchObject({
    exitCodes: [1, 0, 0],
    authored: ['T2', 'T6'],
    outputs: { 'has-commits': 'true' },
  });

  const publish = await play('publish');
  expect(publish.exitCodes, publish.log).toEqual([0]);
  const [{ branch, body }] = github.pulls;
  expect(body).toMatch(/did not pass: T3, T4, T5\.\n\n## Enbanc/);
  expect(github.git('log', '--reverse', '--format=%s', `main..${branch}`).split('\n')).toHaveLength(3);
  expect(github.git('diff', '--name-only', 'main', branch)).toBe(
    'T1.txt\nT2.txt\nT6.txt\nfruit.list\ntasks.md',
  );
  expect(github.git('show', `${branch}:fruit.list`)).toBe('T1\nT2');
  expect(github.git('show', `${branch}:tasks.md`).match(/(?<=\[x\] )\w+/g)).toEqual(['T1', 'T2', 'T6']);
});

test('the work of a task that fails or waits is kept as a patch, in its own job and in the one that merges', async () => {
  const agent = `echo started >"$ENBANC_TASK.txt"; echo secret >.env; . ./agent.sh`;
  const { github, play, artifact } = await makeActions(['T1 asks', 'T10 fails', 'T1.1 asks'], {
    files: { '.gitignore': '.env\n' },
    config: {
      agents: { shell: { command: ['sh', '-c', `[ "$ENBANC_JOB" = work ] || exec sh agent.sh; ${agent}`] } },
    },
  });
  const [task, merge] = await Promise.all([
    play('task', { 'matrix.id': 'T1' }),
    play('merge', { 'needs.list.outputs.ready': '[]' }),
  ]);
  expect([task.exitCodes.join(), merge.exitCodes.join()], task.log + merge.log).toEqual(['3,0,0', '3,0,0']);

  for (const path of ['task-T1/T1', 'result/T1', 'result/T10', 'result/T1.1']) {
    const clone = openFolder(makeFolder());
    clone.git('clone', '--quiet', github.bare, '.');
    clone.write({ '.git/work.patch': artifact(`${path}.patch`) });
    clone.git('apply', '.git/work.patch');
    expect(clone.git('status', '--porcelain', '--ignored')).toBe(`?? ${path.split('/')[1]}.txt`);
  }
});

test('when no task has passed in its job, nothing runs again and nothing is published', async () => {
  const { play } = await makeActions(['T1 First', 'T2 Second (depends on T1)']);
  const merge = await play('merge', { 'needs.list.outputs.ready': '["T1"]' });
  expect([merge.exitCodes, merge.authored, merge.outputs], merge.log).toEqual([[1, 0, 0], [], {}]);
});

test.each([
  ['a list that is all ticked', '- [x] Done\n', 0],
  ['300 tasks', '- [ ] Open\n'.repeat(300), 256],
])('the matrix of %s is one that GitHub takes', async (_, list, jobCount) => {
  const { play } = await makeActions([], { files: { 'tasks.md': list } });
  const { exitCodes, outputs } = await play('list');
  expect([exitCodes, JSON.parse(outputs.ready).length]).toEqual([[0], jobCount]);
  expect(jobs.task.if.includes(`!= '${outputs.ready}'`)).toBe(jobCount === 0);
});

test('no expression is pasted into a script, and the token and the tasks’ code are in different jobs', () => {
  const { publish, ...others } = jobs;
  const steps = Object.values(jobs).flatMap((job) => job.steps);
  expect(steps.filter(({ run }) => run?.includes('${{'))).toEqual([]);
  for (const job of Object.values(others)) {
    expect(job.permissions).toEqual({ contents: 'read' });
    expect(JSON.stringify(job)).not.toMatch(/token/i);
    for (const step of job.steps.filter(({ uses }) => uses?.includes('checkout')))
      expect(step.with['persist-credentials']).toBe(false);
  }
  expect(JSON.stringify(publish)).not.toMatch(/secrets|npm|enbanc |git (checkout|switch|merge)/);
});
