import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { isRunning, makeProject } from '../support/project.ts';

const padding = (name) => [1, 2, 3, 4].map((each) => `export const ${name}${each} = ${each};\n`).join('');
const source = (name, value) => `${padding(name)}export const ${name} = ${value};\n`;

/** It blocks on the line that says BUG in a file that the change adds, and costs 10 cents. */
const sharp = (turn) => {
  const { execSync } = process.getBuiltinModule('node:child_process');
  turn.write(process.env.ENBANC_USAGE_FILE, '{"cost_usd": 0.1}');
  const files = execSync('git diff HEAD --name-only', { encoding: 'utf8' }).trim().split('\n');
  const findings = files
    .filter((file) => turn.read(file).includes('BUG'))
    .map((file) => ({ text: `${file} is wrong.`, blocking: true, file, line: 5 }));
  const rulings = JSON.parse(turn.read(process.env.ENBANC_FINDINGS_FILE)).map(({ id }) => ({
    id,
    stands: true,
  }));
  return turn.verdict(findings.length > 0 ? 0.4 : 0.9, { findings, rulings });
};

/** Two bugs, each beside a sound commit, and then their fixes. The first commit of all has no code. */
function makeHistory(options) {
  const project = makeProject(options);
  const commit = (message, name, value) => {
    project.write({ [`${name}.js`]: source(name, value) });
    project.commit(message);
    return project.git('rev-parse', 'HEAD');
  };
  const [a] = [commit('Add a', 'a', 'BUG'), commit('Add b', 'b', '1')];
  const [c] = [commit('Add c', 'c', 'BUG'), commit('Add d', 'd', '1')];
  const fixes = [commit('Fix a', 'a', 'LATER'), commit('Fix c', 'c', 'LATER')];
  project.git('tag', 'v2');
  project.git('gc', '--quiet');
  return { ...project, bugs: [a, c], fixes, calibrate: (...flags) => project.enbanc('calibrate', ...flags) };
}

const traces = ({ git }) => [
  git('status', '--porcelain', '--ignored'),
  git('for-each-ref'),
  git('count-objects', '-v'),
];

test('judges are scored by file and line, in copies with no later history, and nothing of the user’s changes', async () => {
  const project = makeHistory({
    config: { checks: ['false'], workspace: { setup: 'false' } },
    cast: {
      standard: sharp,
      // It looks all through its copy, and blocks every commit at its first line.
      adversarial(turn) {
        const { execSync } = process.getBuiltinModule('node:child_process');
        const looks =
          'git cat-file --batch-all-objects --batch | tr -d "\\0"; git for-each-ref; git reflog --all; git remote -v; ' +
          'lender=$(cat .git/objects/info/alternates); grep -r "" .git/config .git/logs "$lender/info" "$lender/../config"; ' +
          'cat "$lender/../FETCH_HEAD" *.js; true';
        turn.write(`${turn.stage}/seen-${turn.call}`, execSync(looks, { stdio: 'pipe' }));
        const file = execSync('git diff HEAD --name-only', { encoding: 'utf8' }).trim();
        return turn.verdict(0.4, { findings: [{ text: 'No.', blocking: true, file, line: 1 }] });
      },
    },
  });
  const before = traces(project);

  const refused = await project.calibrate();
  expect(refused).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('Add --yes') });
  expect(refused.stdout).toContain('8 reviews to pay for: cost unknown');
  expect(project.calls()).toEqual([]);

  const { cases, judges, together } = await project.json('calibrate', '--yes');
  expect(cases).toMatchObject([
    { commit: project.bugs[1], fixed_by: project.fixes[1], file: 'c.js', lines: [5] },
    { commit: project.bugs[0], fixed_by: project.fixes[0], file: 'a.js', lines: [5] },
  ]);
  expect(judges).toMatchObject([
    {
      role: 'standard',
      agent: 'cast',
      caught: 2,
      missed: 0,
      unique_catches: 2,
      controls_blocked: 0,
      cost_usd: 0.4,
    },
    { role: 'adversarial', caught: 0, missed: 2, controls_blocked: 2, cost_usd: null },
  ]);
  expect(together).toMatchObject({ caught: 2, controls_blocked: 2 });

  const seen = [1, 2, 3, 4].map((call) => readFileSync(join(project.stage, `seen-${call}`), 'utf8'));
  expect(seen[0]).toContain('Add a');
  expect(seen[0]).not.toContain('Add b');
  const briefs = project.calls().map(({ brief }) => brief);
  for (const later of ['LATER', 'Fix a', 'refs/tags', project.dir, ...project.fixes]) {
    expect([...seen, ...briefs].join('\n')).not.toContain(later);
  }
  // But for the commit itself, a bug's brief is that of any other.
  const [ofBug, ofOther] = project
    .calls('standard')
    .map(({ brief }) => brief.replaceAll(/[\da-f]{7,}|\b[ab]\d?\b|BUG|= 1;/g, ''));
  expect(ofBug.replace('= ;', '')).toBe(ofOther);

  expect(traces(project)).toEqual(before);
  expect(await project.json('list', '--all')).toEqual([]);
  expect((await project.json('stats')).judges).toEqual([]);

  // A result that is paid for needs no question, and another model is the only one to be paid.
  const { stdout, exitCode } = await project.calibrate();
  expect(exitCode).toBe(0);
  expect(stdout).toMatch(/bugs caught +█{20} +2 of 2, 100% \(34–100%\)[\s\S]*noisy\s+label/);
  expect(stdout).not.toContain('\x1b');
  const { estimate } = await project.json('calibrate', '--dry-run', '--agent', 'adversarial=cast:other');
  expect(estimate.map(({ reviews }) => reviews)).toEqual([0, 4]);
});

test('it stops at the budget, and after a kill pays for no finished review again', async () => {
  const project = makeHistory({
    cast: { standard: sharp, adversarial: (turn) => (turn.call === 3 ? turn.cue('never') : undefined) },
  });
  const limited = await project.calibrate('--yes', '--budget', '0.2', '--json');
  expect(limited.exitCode).toBe(5);
  expect(JSON.parse(limited.stdout)).toMatchObject({
    ending: 'budget',
    judges: [{ caught: 1, missed: 0, pending: 2 }, {}],
  });

  const killed = project.calibrate('--yes');
  await project.untilCalls('adversarial', 3);
  const open = async () => (await project.json('calibrate', '--dry-run')).estimate;
  await expect.poll(open).toMatchObject([{ reviews: 1, cost_usd: 0.1 }, { reviews: 2 }]);
  expect((await project.calibrate('--yes')).stderr).toContain('is at work');
  killed.kill('SIGKILL');
  await killed;

  const { judges } = await project.json('calibrate', '--yes');
  expect(judges).toMatchObject([
    { caught: 2, cost_usd: 0.4 },
    { missed: 2, controls_passed: 2 },
  ]);
  expect([project.calls('standard').length, project.calls('adversarial').length]).toEqual([4, 5]);
  expect(isRunning(project.calls('adversarial')[2].pid)).toBe(false);
});

test('a failed review is neither a catch nor a miss, and a script that old commits lack still runs', async () => {
  const project = makeHistory({
    config: {
      agents: { own: { command: ['sh', 'tools/judge.sh'] } },
      roles: { adversarial: { agent: 'own' } },
    },
    cast: { standard: (turn) => (turn.brief.includes('Add a') ? process.exit(1) : undefined) },
  });
  project.write({ 'tools/judge.sh': 'echo "BLOCKED: I need a key." >"$ENBANC_RESULT_FILE"\n' });

  const { stdout, exitCode } = await project.calibrate('--yes', '--json');
  expect(JSON.parse(stdout).judges).toMatchObject([
    { caught: 0, missed: 1, failed: 1, controls_passed: 2 },
    {
      caught: 0,
      missed: 0,
      controls_blocked: 0,
      failed: 4,
      failure: expect.stringContaining('I need a key'),
    },
  ]);
  expect(exitCode).toBe(4);
});

test('in a terminal it asks first, reviews a first commit, and draws without colour under NO_COLOR', async () => {
  const project = makeProject({
    files: { 'a.js': source('a', 'BUG') },
    cast: { standard: sharp },
    env: { NO_COLOR: '1' },
  });
  project.write({ 'a.js': source('a', '1') });
  project.commit('Fix a');

  const terminal = project.open(['calibrate'], { cols: 80, rows: 60 });
  await terminal.sees('Start? [y/N]');
  expect(project.calls()).toEqual([]);
  terminal.press('y\r');
  await terminal.sees(/bugs caught +█+ +1 of 1[\s\S]*noisy/);
  expect(terminal.raw()).not.toMatch(/\[[\d;]+m/);
  expect(existsSync(join(project.home, 'runs'))).toBe(false);
});

test('stats counts a reused reply as no review, and a later waiver against the judge that raised the finding', async () => {
  const project = makeProject({ cast: { standard: sharp } });
  project.write({ 'a.js': source('a', 'BUG') });
  await project.enbanc('review');
  await project.enbanc('review');
  const [{ id }] = (await project.status()).findings;
  await project.enbanc('waive', id, '--false', '--reason', 'It is right.');

  expect(await project.json('stats')).toMatchObject({
    v: 1,
    runs: 2,
    judges: [
      {
        role: 'standard',
        agent: 'cast',
        model: null,
        reviews: 1,
        blockers: 1,
        unique_blockers: 1,
        false_findings: 1,
        cost_usd: 0.1,
      },
      { role: 'adversarial', reviews: 1, blockers: 0, cost_usd: null, agreement: [{ shared: 1, agreed: 0 }] },
    ],
  });
});

test.each([
  ['0.1', 0.1],
  ['0.35', 0.2],
])('it starts no review that a budget of %s has no room for', async (budget, spent) => {
  const project = makeHistory({ cast: { standard: sharp, adversarial: sharp } });
  const { stdout } = await project.calibrate('--yes', '--budget', budget, '--json');
  expect(JSON.parse(stdout)).toMatchObject({ ending: 'budget', cost_usd: spent });
});
