import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build } from 'esbuild';
import { execa, execaNode } from 'execa';
import stringWidth from 'string-width';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { actorBrief, judgeBrief, metaBrief } from '../../protocols/tribunal/briefs.ts';
import { metaSchema, verdictSchema } from '../../protocols/tribunal/replies.ts';
import { decide } from '../../protocols/tribunal/rules/decision.ts';
import { candidateWith, check, settingsWith } from '../protocols/tribunal/fixtures.ts';

const scratch = mkdtempSync(join(tmpdir(), 'enbanc-demo-'));
const agent = join(scratch, 'agent.mjs');
const task = readFileSync('protocols/tribunal/demo/task.md', 'utf8');
const settings = settingsWith();
const firstBrief = actorBrief({ task, settings, checks: [], iteration: 1, previous: null });
let project = '';
let panes = '';

const HAND_MADE = `/** By hand. */
export const slugify = (title) =>
  (title.normalize('NFD').replace(/\\p{M}/gu, '').toLowerCase().match(/\\w+(\\.\\w+)*/g) ?? [])
    .join('-') || 'untitled';
`;

beforeAll(() =>
  build({
    entryPoints: ['protocols/tribunal/demo/agent.ts'],
    outfile: agent,
    bundle: true,
    platform: 'node',
    format: 'esm',
  }),
);
afterAll(() => rmSync(scratch, { recursive: true }));
beforeEach(() => {
  project = mkdtempSync(join(scratch, 'project-'));
  cpSync('protocols/tribunal/demo/sample', project, { recursive: true });
  panes = '';
});

test('the story goes from a red check through a dissent to a pass', async () => {
  expect((await runCheck()).passed).toBe(true);

  const first = await iterate(1, null);
  expect(first.candidate.checks[0].passed).toBe(false);
  expect(votes(first)).toEqual([false, false, false]);
  expect(first.decision).toMatchObject({ passed: false, dissent: false, warnings: [] });

  const second = await iterate(2, first);
  expect(second.candidate.checks[0].passed).toBe(true);
  expect(votes(second)).toEqual([true, true, false]);
  expect(second.decision).toMatchObject({ reason: 'dissent_unresolved', dissent: true, warnings: [] });
  expect(second.meta.summary).toContain('security');
  const [finding] = second.ballots[2].verdict.findings;
  expect(finding.text).toContain('../../etc/passwd');
  expect(read(finding.file).split('\n')[finding.line - 1]).toContain('[a-z0-9./]');

  const third = await iterate(3, second);
  expect(third.candidate.checks[0].passed).toBe(true);
  expect(third.decision).toMatchObject({ passed: true, dissent: false, warnings: [] });

  expect(panes.match(/scripted, not a model/g)).toHaveLength(15);
  expect(panes.split('\n').filter((line) => stringWidth(line) > 40)).toEqual([]);

  const accepted = read('src/slug.js');
  await play('actor', 'work', actorBrief({ task, settings, checks: [], iteration: 4, previous: third }));
  expect(read('src/slug.js')).toBe(accepted);
});

test('a repeated turn of the actor leaves the files as the first left them', async () => {
  await play('actor', 'work', firstBrief);
  const once = [read('src/slug.js'), read('test/slug.test.js')];
  await play('actor', 'work', firstBrief);
  expect([read('src/slug.js'), read('test/slug.test.js')]).toEqual(once);
});

test("the actor acknowledges the operator's note, and acts on one about paths", async () => {
  const reply = await play('actor', 'work', `## From the operator\n\nMind the paths.\n\n${firstBrief}`);
  expect(panes).toContain('From the operator: Mind the paths.');
  expect(reply).toContain("operator's note");
  expect((await verdictOf('security')).passed).toBe(true);
});

test('code mended by hand is kept by the actor and passed by the judges', async () => {
  writeFileSync(join(project, 'src/slug.js'), HAND_MADE);
  await play('actor', 'work', firstBrief);
  expect(read('src/slug.js')).toBe(HAND_MADE);
  for (const role of ['standard', 'adversarial', 'security']) {
    expect((await verdictOf(role)).findings).toEqual([]);
  }
});

test('code broken by hand is failed at the line that throws', async () => {
  writeFileSync(
    join(project, 'src/slug.js'),
    'export function slugify() {\n\n  throw new RangeError();\n}\n',
  );
  const { passed, findings } = await verdictOf('security');
  expect(passed).toBe(false);
  expect(findings[0]).toMatchObject({ text: '"My Post" throws RangeError', file: 'src/slug.js', line: 3 });
});

test('code that does not load gets a verdict, not a crash', async () => {
  writeFileSync(join(project, 'src/slug.js'), 'export function (');
  expect((await verdictOf('standard')).feedback_summary).toContain('SyntaxError');
});

test('asked for its position, the actor answers in words and edits nothing', async () => {
  const before = read('src/slug.js');
  expect(await play('actor', 'position', 'State your view.')).toMatch(/^\d of \d probes hold/);
  expect(read('src/slug.js')).toBe(before);
});

async function iterate(iteration, previous) {
  const actorOutput = await play(
    'actor',
    'work',
    actorBrief({ task, settings, checks: [], iteration, previous }),
  );
  const candidate = candidateWith({ iteration, checks: [await runCheck()] });
  const ballots = [];
  for (const role of ['standard', 'adversarial', 'security']) {
    ballots.push({ role, judgeType: role, verdict: await verdictOf(role) });
  }
  const reply = await play('meta', 'meta', metaBrief({ task, settings, candidate, ballots, actorOutput }));
  const meta = metaSchema.parse(JSON.parse(reply));
  return { candidate, ballots, meta, decision: decide(settings, ballots, meta), override: null };
}

async function verdictOf(role) {
  const brief = judgeBrief({
    task,
    settings,
    judgeType: role,
    candidate: candidateWith(),
    diff: '',
    actorOutput: '',
  });
  return verdictSchema(settings.rubric).parse(JSON.parse(await play(role, 'judge', brief)));
}

async function play(role, job, brief) {
  const folder = mkdtempSync(join(scratch, 'turn-'));
  const env = {
    ENBANC_ROLE: role,
    ENBANC_JOB: job,
    ENBANC_PROMPT_FILE: join(folder, 'brief.md'),
    ENBANC_RESULT_FILE: join(folder, 'result'),
    FORCE_COLOR: '0',
  };
  writeFileSync(env.ENBANC_PROMPT_FILE, brief);
  const { stdout } = await execaNode(agent, { cwd: project, env, nodeOptions: [] });
  panes += `${stdout}\n`;
  return readFileSync(env.ENBANC_RESULT_FILE, 'utf8');
}

async function runCheck() {
  const { failed, all } = await execa('npm', ['test'], {
    cwd: project,
    all: true,
    reject: false,
    env: { CI: '1' },
  });
  return check('npm test', !failed, all);
}

function votes({ ballots }) {
  return ballots.map(({ verdict }) => verdict.passed);
}

function read(path) {
  return readFileSync(join(project, path), 'utf8');
}
