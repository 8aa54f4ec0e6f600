import { cpSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startGitHub } from '../support/github.ts';
import { ENBANC, makeProject } from '../support/project.ts';
import { KEY, openTerminal } from '../support/terminal.ts';

const DEMO = join(dirname(ENBANC), 'demo/tribunal');

test('the walkthrough’s commands lead from a task to a pull request', async () => {
  const page = readFileSync('docs/walkthrough.md', 'utf8');
  const commands = [...page.matchAll(/^\$ (.*)$/gm)].map(([, line]) => line);
  const github = await startGitHub();
  onTestFinished(() => github.close());
  const scripted = { command: [process.execPath, join(DEMO, 'agent.js')] };
  const project = makeProject({
    config: {
      agents: { scripted },
      roles: { default: { agent: 'scripted' } },
      tribunal: { judge_types: ['standard', 'adversarial', 'security'] },
    },
    env: github.env,
  });
  cpSync(join(DEMO, 'sample'), project.dir, { recursive: true });
  project.commit('Add slugify');
  github.addRemote(project.dir);

  /** Types the page's next command into a shell. */
  const typeNext = () => {
    const script = `enbanc() { exec '${process.execPath}' '${ENBANC}' "$@"; }; ${commands.shift()}`;
    return openTerminal('sh', ['-c', script], {
      cwd: project.dir,
      env: project.env,
      size: { cols: 116, rows: 32 },
    });
  };
  const outputOfNext = async () => {
    const terminal = typeNext();
    const { code } = await terminal.exited;
    expect(code, terminal.text()).toBe(0);
    return terminal.text();
  };

  expect(await outputOfNext()).toContain('A run can start here');
  await outputOfNext();

  const cockpit = typeNext();
  await cockpit.sees(/actor +scripted[\s\S]*npm test/);
  cockpit.press(KEY.enter);
  await cockpit.sees('The gate waits for you');
  cockpit.press('v');
  await cockpit.sees(/security +✗ fail[\s\S]*› ✗ src\/slug\.js/);
  cockpit.press(KEY.escape);
  await cockpit.seesNo('› ✗');
  cockpit.press('p');
  await cockpit.sees('✓ accepted');
  cockpit.press('q');
  await cockpit.exited;

  while (commands.length > 0) await outputOfNext();
  expect(github.pulls).toMatchObject([{ branch: 'safe-slugs', body: expect.stringContaining('npm test') }]);
  expect(github.git('diff', '--name-only', 'main', 'safe-slugs')).toBe('src/slug.js\ntest/slug.test.js');
});
