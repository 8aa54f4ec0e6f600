import { chmodSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { findProgram } from '../../runners/agents/find-program.ts';
import { ENBANC } from './project.ts';
import { makeFolder, makeRepository, openFolder } from './repository.ts';
import { openTerminal } from './terminal.ts';

export const TWO_AGENTS = { claude: 'echo "2.1.0 (Claude Code)"', codex: 'echo "codex-cli 0.9.1"' };

/** A repository on a machine whose PATH holds only git and `programs`, each given as a shell script. */
export function makeMachine({ programs = TWO_AGENTS, files = {}, userFiles = {} } = {}) {
  const home = openFolder(makeFolder());
  home.write(userFiles);
  const bin = join(home.dir, 'bin');
  mkdirSync(bin);
  symlinkSync(findProgram('git', process.env, '.'), join(bin, 'git'));
  for (const [name, script] of Object.entries(programs)) {
    writeFileSync(join(bin, name), `#!/bin/sh\n${script}\n`);
    chmodSync(join(bin, name), 0o755);
  }

  const repository = makeRepository({ 'README.md': '# Sample\n', ...files });
  const place = { cwd: repository.dir, env: { PATH: bin, HOME: home.dir, LANG: 'C.UTF-8' } };
  const enbancWith = ({ cwd = place.cwd, env = {}, program = ENBANC }, ...args) =>
    execa(process.execPath, [program, ...args], {
      cwd,
      env: { ...place.env, ...env },
      extendEnv: false,
      reject: false,
      stdin: 'ignore',
    });
  const enbanc = (...args) => enbancWith({}, ...args);
  const json = async (...args) => JSON.parse((await enbanc(...args, '--json')).stdout);

  return {
    ...repository,
    home,
    enbanc,
    enbancWith,
    json,
    /** `AGENT[:MODEL]` by role, as a real run would cast them. */
    async casting() {
      const { plan } = await json('run', 'A task', '--dry-run');
      return Object.fromEntries(
        plan.seats.map(({ role, agent, model }) => [role, model ? `${agent}:${model}` : agent]),
      );
    },
    open: (args, size?) => openTerminal(process.execPath, [ENBANC, ...args], { ...place, size }),
  };
}
