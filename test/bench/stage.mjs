import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { openSession } from './session.mjs';

const ENBANC = resolve(process.env.ENBANC_BUILD ?? 'dist', 'enbanc.cjs');

/** Agents that take next to no time: the author changes one file, and every judge refuses. */
const QUICK_AGENT = `case $ENBANC_JOB in
work) echo "$ENBANC_ITERATION" >work.txt; echo Done ;;
meta) echo '{"verdict_quality":"sound","bias_detected":false}' ;;
*) echo '{"score":0.5,"passed":false,"criterion_scores":{"correctness":0.5,"completeness":0.5,"safety":0.5,"clarity":0.5},"feedback_summary":"No.","findings":[{"text":"Falls short","blocking":true,"file":"work.txt","line":1}]}' ;;
esac >"$ENBANC_RESULT_FILE"`;

/** Gives `work` a folder with a repository in it, and an environment that holds nothing of the user's. */
export async function onStage(work, { isInstallWritable = true } = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'enbanc-bench-'));
  const cwd = join(folder, 'project');
  const program = isInstallWritable ? ENBANC : unwritableInstall(folder);
  const env = {
    PATH: `${folder}/bin:${process.env.PATH}`,
    HOME: folder,
    LANG: 'C.UTF-8',
    COLORTERM: 'truecolor',
    TMUX_TMPDIR: folder,
  };
  const run = (program, ...args) =>
    execFileSync(program, args, { cwd, env, encoding: 'utf8', maxBuffer: 2 ** 30 });
  const write = (path, text) => {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  };
  const stage = {
    folder,
    program,
    run,
    write,
    enbanc: (...args) =>
      spawnSync(process.execPath, [program, ...args], { cwd, env, encoding: 'utf8', maxBuffer: 2 ** 30 }),
    status: () => JSON.parse(stage.enbanc('status', '--json').stdout),
    /** A host tidies up before it leaves. */
    async untilNoHost() {
      while (JSON.parse(stage.enbanc('list', '--all', '--json').stdout).some(({ pid }) => pid))
        await sleep(50);
    },
    open: (program, ...args) => openSession(program, args, { cwd, env }),
    openEnbanc: (...args) => stage.open(process.execPath, program, ...args),
    /** `judges` has a shell script for each judge that is not to be a quick one. */
    commitProject({ agent: script = QUICK_AGENT, judges = [] } = {}) {
      write('quick.sh', script);
      const agent = (name, script) => `agents.${name}.command = ["sh", "${script}"]`;
      const names = judges.map((_, index) => `pane${index}`);
      const config = [
        agent('quick', join(folder, 'quick.sh')),
        'roles.default.agent = "quick"',
        ...names.flatMap((name, index) => [
          agent(name, judges[index]),
          `roles.${name} = { agent = "${name}", judge_type = "standard" }`,
        ]),
        judges.length > 0 ? `tribunal.judge_types = ${JSON.stringify(names)}` : '',
      ];
      write('project/enbanc.toml', config.join('\n'));
      run('git', 'init', '--quiet');
      run('git', 'add', '--all');
      run(
        'git',
        '-c',
        'gc.auto=0',
        '-c',
        'user.name=Bench',
        '-c',
        'user.email=bench@example.com',
        'commit',
        '--quiet',
        '--message=Start',
      );
    },
  };
  mkdirSync(cwd);
  try {
    return await work(stage);
  } finally {
    await stage.untilNoHost();
    rmSync(folder, { recursive: true, force: true, maxRetries: 10 });
  }
}

/** A file in the place of the cache's folder stops root as well. */
function unwritableInstall(folder) {
  const install = join(folder, 'install');
  for (const name of ['enbanc.cjs', 'program.js']) cpSync(join(dirname(ENBANC), name), join(install, name));
  symlinkSync(resolve('node_modules'), join(install, 'node_modules'));
  writeFileSync(join(install, '.cache'), '');
  return join(install, 'enbanc.cjs');
}

export function removeCodeCache() {
  rmSync(join(dirname(ENBANC), '.cache'), { recursive: true, force: true });
}

export function timed(work) {
  const startedAt = performance.now();
  work();
  return performance.now() - startedAt;
}

export function percentile(samples, share) {
  return samples.toSorted((first, second) => first - second)[Math.ceil(samples.length * share) - 1];
}
