import { existsSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { FOREIGN } from './foreign-folder.ts';
import { makeTridentProject } from './project.ts';

const conversationsOf = (project, role) =>
  readFileSync(join(project.stage, `${role}.ids`), 'utf8')
    .trim()
    .split('\n');

test('new, then apply as another run, then archive: two roles remember and the Arbiter never does', async () => {
  const note = (turn) => {
    turn.sh(`echo $ENBANC_CONVERSATION >> ${turn.stage}/${turn.role}.ids`);
    return { model: 'what-it-calls-itself', knowledge: { patterns: ['Notes end in a newline'] } };
  };
  const project = makeTridentProject({ generator: note, discriminator: note, arbiter: note });

  const designed = await project.trident('new', 'Work', '--agent', 'arbiter=cast:launched');
  expect(designed).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('Convergence Report') });
  expect(project.git('status', '--porcelain')).toBe('?? .trident/');
  expect(project.record('generator.md')).toContain(
    'Generator=cast, Discriminator=cast, Arbiter=cast:launched',
  );

  rmSync(project.home, { recursive: true });
  const applied = await project.trident('apply');
  expect(applied).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('Completion Report') });
  const distinct = (role) => new Set(conversationsOf(project, role)).size;
  expect(['generator', 'discriminator', 'arbiter'].map(distinct)).toEqual([1, 1, 2]);
  expect((await project.trident('status')).stdout).toMatch(
    /Completed\n.*\n +work +done +v1 +new-feature +3\/3/,
  );

  const { location, skill, report } = await project.json('trident', 'archive', '--skill');
  expect(location).toMatch(/^\.trident\/archive\/\d{4}-\d\d-\d\d-work$/);
  expect(report).toMatch(/Round 1: Discriminator PASS, Arbiter PASS.*\| Safety \| 9 \|/s);
  expect(project.read(`${location}/generator.md`)).toContain('- Status: archived');
  expect(project.read(skill)).toContain('- Notes end in a newline');
  expect(await project.json('trident', 'status')).toMatchObject({ tasks: [], archived: [{ slug: 'work' }] });
  expect((await project.json('trident', 'new', 'More', '--dry-run')).plan.skills).toHaveProperty('work');
});

test('after kill -9 in round 2, resume keeps the strike and repeats no finished turn', async () => {
  const project = makeTridentProject({
    discriminator: async (turn) => {
      if (turn.call === 3) await turn.cue('never');
      return turn.call === 2 ? { findings: [{ text: 'crashes', blocking: true }] } : {};
    },
  });
  const host = project.enbanc('run', 'Work', '--protocol', 'trident');
  await project.untilCalls('discriminator', 3);
  host.kill('SIGKILL');
  await host;

  expect((await project.enbanc('resume')).exitCode).toBe(0);
  const turnsOf = (role) => project.calls(role).map(({ iteration }) => iteration);
  expect(['generator', 'discriminator', 'arbiter'].map(turnsOf)).toEqual([
    [1, 2, 3],
    [1, 2, 3, 3],
    [1, 3],
  ]);
  expect(
    project
      .record('apply-log.md')
      .match(/Verdict: \w+/g)
      .join(),
  ).toBe('Verdict: FAIL,Verdict: PASS,Verdict: PASS');
});

test('a committed folder of another tool’s is applied, and no opinion in it reaches the Arbiter’s folder', async () => {
  const files = { '.trident/work/generator.md': FOREIGN, '.trident/work/arbiter.md': 'EARLIER-OPINION' };
  const arbiter = (turn) =>
    turn.sh(
      `(grep -rl EARLIER-OPINION .; git grep -l EARLIER-OPINION HEAD; git diff HEAD | grep EARLIER-OPINION; echo searched) > ${turn.stage}/found`,
    );
  const project = makeTridentProject({ arbiter }, { files });

  expect((await project.trident('apply', 'work')).exitCode).toBe(0);
  expect(readFileSync(join(project.stage, 'found'), 'utf8')).toBe('searched\n');
  expect(project.calls('arbiter')[0].brief).toContain('Try three times.');
  expect(project.calls('arbiter')[0].brief).not.toContain('EARLIER-OPINION');
  expect(project.record('generator.md')).toMatch(/Status: done.*Ask Kim/s);
  expect(project.record('arbiter.md')).toContain('EARLIER-OPINION');
});

test.each([
  ['is not ready', FOREIGN.replace(': ready', ': iterating'), 'work is iterating, so it cannot be applied'],
  ['is damaged', FOREIGN.slice(0, 100), 'generator.md is damaged'],
])('apply on a task that %s says so, and changes nothing', async (_, text, message) => {
  const project = makeTridentProject({}, { files: { '.trident/work/generator.md': text } });

  expect(await project.trident('apply', 'work')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining(message),
  });
  expect(project.git('status', '--porcelain')).toBe('');
  expect(existsSync(join(project.home, 'runs'))).toBe(false);
});

test('a review with no valid citation is sent back, and costs no version', async () => {
  const project = makeTridentProject({
    discriminator: (turn) => (turn.call === 1 ? { citations: [{ file: 'README.md', line: 99 }] } : {}),
  });

  expect((await project.trident('new', '给客户端加上重试')).exitCode).toBe(0);
  expect(project.calls('discriminator')[1].brief).toContain('no valid citation');
  expect((await project.json('trident', 'status')).tasks).toMatchObject([
    { slug: expect.stringMatching(/^task-\w{6}$/), status: 'ready', version: 1 },
  ]);
});

test('in a project with no files yet, a design needs no citation', async () => {
  const project = makeTridentProject({ discriminator: () => ({ citations: [] }) });
  const config = join(project.stage, 'config.toml');
  renameSync(join(project.dir, 'enbanc.toml'), config);
  project.write({ 'README.md': null });

  expect((await project.trident('new', 'Work', '--config', config)).exitCode).toBe(0);
});

test('code written during design is put to the operator', async () => {
  const project = makeTridentProject({ generator: (turn) => turn.write('early.txt', 'too soon') });

  expect((await project.trident('new', 'Work')).exitCode).toBe(3);
  expect((await project.status()).questions).toMatchObject([{ kind: 'stray-write' }]);
  expect(project.calls('discriminator')).toEqual([]);
});

test('a reviewer that dies after writing a pass gives no verdict, and nobody stands in for it', async () => {
  const arbiter = (turn) => {
    turn.write(process.env.ENBANC_RESULT_FILE, '{"passed": true, "summ');
    process.exit(1);
  };
  const project = makeTridentProject({ arbiter });

  expect((await project.trident('new', 'Work')).exitCode).toBe(4);
  expect(project.calls('arbiter')).toHaveLength(2);
  expect((await project.status()).questions[0].choices).not.toContain('skip');
  expect(project.record('generator.md')).toContain('- Status: iterating');
});

test('a second opinion is heard and logged, and a rewind takes the files back', async () => {
  const project = makeTridentProject({ 'arbiter-2': () => ({ passed: false, summary: 'Too vague.' }) });
  const host = project.trident('new', 'Work', '--pause-on', 'gate', '--wait');
  await project.untilStatus({ waiting_gate: { iteration: 1, passed: true } });
  await project.enbanc('escalate', 'second-opinion', '--agent', 'understudy:other');
  await project.untilStatus({ waiting_gate: { iteration: 1, reason: 'arbiter_refused' } });
  expect(project.record('arbiter.md')).toMatch(/Review 2.*Model: understudy:other.*Too vague/s);

  await project.enbanc('continue');
  await project.untilStatus({ waiting_gate: { iteration: 2 } });
  await project.enbanc('rewind', '1');
  await project.untilStatus({ waiting_gate: { iteration: 1 } });
  await project.enbanc('override', 'pass', '--reason', 'clear enough');
  expect((await host).exitCode).toBe(0);
  expect((await project.status()).outcome).toBe('overridden');
  expect(project.record('generator.md')).toMatch(/Status: ready\n- Current Version: v1/);
});

test('work fixed by hand at an impasse is checked and reviewed again', async () => {
  const arbiter = (turn) => ({ passed: turn.job === 'review-design' || turn.read('work.txt') === 'mended' });
  const project = makeTridentProject({ arbiter }, { config: { trident: { max_arbiter_fails: 1 } } });
  expect((await project.trident('auto', 'Work')).exitCode).toBe(3);

  project.write({ 'work.txt': 'mended' });
  await project.enbanc('answer', 'fix-by-hand');
  expect((await project.enbanc('resume')).exitCode).toBe(0);
  expect((await project.status()).outcome).toBe('accepted');
  expect(project.read('work.txt')).toBe('mended');
});

test('two tasks archived under one name on one day both keep their folders', async () => {
  const project = makeTridentProject();
  const archive = () => {
    project.write({ '.trident/work/generator.md': FOREIGN });
    return project.json('trident', 'archive', 'work');
  };
  const [first, second] = [await archive(), await archive()];

  expect(second).toMatchObject({ location: `${first.location}-2`, skill: null });
  expect(first.warnings).toEqual(['work was designed but never implemented.']);
});

test('the demo’s reviewers find real faults, in the design and in the code', async () => {
  const project = makeTridentProject();

  expect((await project.enbanc('demo', 'trident')).exitCode).toBe(0);
  const { gates, dir } = await project.status();
  expect(gates.map(({ reason }) => reason)).toEqual([
    'low_score',
    null,
    'low_score',
    'arbiter_refused',
    null,
  ]);
  expect(readFileSync(join(dir, 'src/lists.js'), 'utf8')).toContain('Array.isArray(items)');
});
