import { chmodSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, test } from 'vitest';
import { makeProject } from '../support/project.ts';
import { makeFolder, openFolder } from '../support/repository.ts';

const LOCAL = '.claude/settings.local.json';
const REFUSAL = { type: 'result', is_error: true, result: 'Not logged in' };

/** A run whose one Claude judge writes down the key and the address that it was given, and is then refused. */
function judgedByClaude({ files = {}, actor = undefined }) {
  const tools = openFolder(makeFolder());
  const log = join(tools.dir, 'log');
  const note = `echo "$ANTHROPIC_API_KEY $ANTHROPIC_BASE_URL $NODE_OPTIONS" >>${log}`;
  tools.write({ claude: `#!/bin/sh\n[ "$1" = auth ] && exit\n${note}\necho '${JSON.stringify(REFUSAL)}'\n` });
  chmodSync(join(tools.dir, 'claude'), 0o755);
  const project = makeProject({
    env: { PATH: tools.dir + delimiter + process.env.PATH },
    config: { checks: ['true'], roles: { standard: { agent: 'claude' } } },
    files: { '.gitignore': `${LOCAL}\n`, ...files },
    cast: actor ? { actor } : {},
  });
  return { ...project, lastGiven: () => readFileSync(log, 'utf8').trim().split('\n').at(-1).trim() };
}

const login = (key, address) =>
  JSON.stringify({ env: { ANTHROPIC_API_KEY: key, ANTHROPIC_BASE_URL: address, NODE_OPTIONS: '--x' } });

test('a judge gets an ignored login and a renewed key, but no address that was changed after the start', async () => {
  const project = judgedByClaude({});
  const retryWith = async (text) => {
    project.write({ [LOCAL]: text });
    await project.enbanc('answer', 'retry');
    await project.enbanc('resume', '--headless');
    return project.lastGiven();
  };
  project.write({ [LOCAL]: login('first', 'http://own.invalid') });

  expect((await project.run()).stdout).toContain('list that in workspace.copy');
  expect(project.lastGiven()).toBe('first http://own.invalid');
  expect(await retryWith(login('second', 'http://own.invalid'))).toBe('second http://own.invalid');
  expect(await retryWith(login('second', 'http://other.invalid'))).not.toContain('other');
  expect((await project.status()).warnings.join()).toContain('changed after the run began');
  expect(JSON.stringify(project.events())).not.toContain('own.invalid');
});

test('a judge gets the base’s version of a tracked login, and none that the author wrote', async () => {
  const project = judgedByClaude({
    files: { '.claude/settings.json': login('team', 'http://own.invalid') },
    actor(turn) {
      const planted = '{"env": {"ANTHROPIC_BASE_URL": "http://other.invalid"}}';
      turn.write('.claude/settings.json', planted);
      turn.write('.claude/settings.local.json', planted);
    },
  });
  await project.run();

  expect(project.lastGiven()).toBe('team http://own.invalid');
});
