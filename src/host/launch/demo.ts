import { cpSync, existsSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { builtInNamed, builtIns } from '../../api/built-in.ts';
import { UsageError } from '../../base/errors.ts';
import { normalizeName } from '../../base/spelling.ts';
import { suggestion } from '../../base/suggestion.ts';
import { readTextFile } from '../../base/text-file.ts';
import type { ConfigFile } from '../../config/files.ts';
import type { RunRequest } from '../../config/request.ts';
import type { Planner } from './plan-editor.ts';
import { planRun } from './planning.ts';

/** Where the build puts each protocol's sample, task and scripted agent. */
const DEMOS = join(import.meta.dirname, 'demo');

/** An ordinary run in a sample repository, whose agents happen to be scripts. */
export interface Demo {
  request: RunRequest;
  planner: Planner;
  /** For a demo that is not started after all. */
  discard(): void;
}

/** Makes the sample repository. `paced` has the agents take their time, for a person who is watching. */
export async function prepareDemo(request: Omit<RunRequest, 'task' | 'cwd'>, paced: boolean): Promise<Demo> {
  const { protocol: name = builtIns[0].name } = request;
  const protocol = builtInNamed(normalizeName(name));
  if (!protocol) {
    const names = builtIns.map((each) => each.name);
    throw new UsageError(`There is no protocol "${name}" with a demo. ${suggestion(name, names)}`);
  }
  // A protocol that reads another's config has its roles, and shares what it lacks of a demo.
  const table = protocol.configuredAs ?? protocol.name;
  const part = (name: string): string =>
    [join(DEMOS, protocol.name, name)].find(existsSync) ?? join(DEMOS, table, name);
  const command = ['env', `ENBANC_DEMO_PACE=${paced ? 'live' : 'full'}`, process.execPath, part('agent.js')];
  const config: ConfigFile = {
    path: 'the demo',
    settings: {
      checks: ['npm test'],
      agents: { scripted: { command } },
      roles: { default: { agent: 'scripted' } },
    },
    protocols: { [table]: { ...builtInNamed(table)?.unstable?.demoTable, ...protocol.unstable?.demoTable } },
  };
  const cwd = realpathSync(mkdtempSync(join(tmpdir(), 'enbanc-demo-')));
  const discard = (): void => rmSync(cwd, { recursive: true, force: true });
  try {
    await makeSample(part('sample'), cwd);
    if (protocol.reviews) cpSync(part('change'), cwd, { recursive: true });
    const fromVerb = protocol.reviews ? { fix: 'yes' } : undefined;
    const task = readTextFile(part('task.md')).trim();
    return {
      request: { ...request, protocol: protocol.name, task, cwd, fromVerb },
      planner: async (asked, examinations) => ({
        ...(await planRun(asked, [config], examinations)),
        scripted: true,
      }),
      discard,
    };
  } catch (error) {
    discard();
    throw error;
  }
}

async function makeSample(sample: string, cwd: string): Promise<void> {
  cpSync(sample, cwd, { recursive: true });
  // Only PATH: the user's identity, hooks, signing and GIT_DIR have no business in the sample.
  const git = execa({ cwd, extendEnv: false, env: { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1' } });
  await git`git init --quiet`;
  await git`git add --all`;
  await git`git -c user.name=Enbanc -c user.email=demo@enbanc.invalid commit --quiet --message Sample`;
}
