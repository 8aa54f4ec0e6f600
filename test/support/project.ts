import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { stringify } from 'smol-toml';
import { expect, onTestFinished } from 'vitest';
import { identify } from '../../runners/processes/identity.ts';
import { makeFolder, makeRepository } from './repository.ts';
import { openTerminal } from './terminal.ts';

export const ENBANC = resolve(import.meta.dirname, '../..', process.env.ENBANC_BUILD ?? 'dist', 'enbanc.cjs');
const CAST_MEMBER = join(import.meta.dirname, 'cast-member.mjs');

/**
 * A repository with scripted agents, driven through the built program. `cast` gives a function for a
 * role or a job. It runs in the agent's process, so it can use nothing but its argument.
 */
export function makeProject({ cast = {}, config = {}, files = {}, env: moreEnv = {} } = {}) {
  const stage = makeFolder();
  const home = join(stage, 'records');
  const parts = Object.entries(cast).map(([name, part]) =>
    // A method's source holds its name already.
    new RegExp(`^(async )?${name}\\(`).test(part) ? `${part}` : `${JSON.stringify(name)}: ${part}`,
  );
  writeFileSync(join(stage, 'cast.mjs'), `export default {${parts.join(',\n')}};`);

  const command = [process.execPath, CAST_MEMBER, stage, '{model}'];
  const toml = stringify({
    ...config,
    agents: { cast: { command }, understudy: { command }, ...config.agents },
    roles: { default: { agent: 'cast' }, ...config.roles },
  });
  const repository = makeRepository({ 'README.md': '# Sample\n', 'enbanc.toml': toml, ...files });
  const env = {
    PATH: process.env.PATH,
    HOME: stage,
    TMPDIR: stage,
    LANG: 'C.UTF-8',
    ENBANC_HOME: home,
    npm_config_update_notifier: 'false',
    ...moreEnv,
  };
  const enbancWith = (options, ...args) =>
    execa(process.execPath, [ENBANC, ...args], {
      cwd: repository.dir,
      env,
      extendEnv: false,
      reject: false,
      stdin: 'ignore',
      ...options,
    });
  const enbanc = (...args) => enbancWith({}, ...args);
  const json = async (...args) => JSON.parse((await enbanc(...args, '--json')).stdout || 'null');
  const calls = (role?) =>
    readLines(join(stage, 'calls.jsonl')).filter((call) => !role || call.role === role);

  const inSnapshots = (...args) => {
    const [run] = readdirSync(join(home, 'runs'));
    return repository.git(`--git-dir=${join(home, 'runs', run, 'snapshots.git')}`, ...args);
  };

  onTestFinished(async () => {
    if (!existsSync(home)) return;
    for (const run of await json('list', '--all')) {
      if (run.state !== 'finished') await enbanc('stop', run.id);
      // A host tidies up before it leaves.
      while (run.pid && isRunning(run.pid)) await sleep(20);
    }
  });

  return {
    ...repository,
    stage,
    home,
    env,
    enbanc,
    enbancWith,
    json,
    calls,
    run: (...flags) => enbanc('run', 'Write the work down', ...flags),
    status: () => json('status'),
    untilStatus: (expected) => expect.poll(() => json('status'), { interval: 100 }).toMatchObject(expected),
    untilCalls: (role, count) => expect.poll(() => calls(role).length).toBe(count),
    cue: (name) => writeFileSync(join(stage, `cue-${name}`), ''),
    /** The journal of the only run. */
    events(type?) {
      const [run] = readdirSync(join(home, 'runs'));
      return readLines(join(home, 'runs', run, 'journal.jsonl')).filter(
        (event) => !type || event.type === type,
      );
    },
    /** The ids of the only run's snapshots whose label begins so. */
    snapshots: (label) =>
      inSnapshots('for-each-ref', '--format=%(objectname)', `refs/snapshots/${label}*`)
        .split('\n')
        .filter(Boolean),
    inSnapshot: (snapshot, path) => inSnapshots('show', `${snapshot}:${path}`),
    open: (args, size?) =>
      openTerminal(process.execPath, [ENBANC, ...args], { cwd: repository.dir, env, size }),
  };
}

/** Copies the built program, without the code cache that other tests are writing. */
export function copyBuild(folder) {
  cpSync(dirname(ENBANC), folder, { recursive: true, filter: (path) => basename(path) !== '.cache' });
  return join(folder, basename(ENBANC));
}

export function isRunning(pid) {
  return identify(pid) !== null;
}

export function readLines(path) {
  const lines = existsSync(path) ? readFileSync(path, 'utf8').split('\n').slice(0, -1) : [];
  return lines.map((line) => JSON.parse(line));
}
