import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { FOREIGN } from './foreign-folder.ts';
import { makeTridentProject } from './project.ts';

const READY = { '.trident/work/generator.md': FOREIGN };
const ONE_REFUSAL = { trident: { max_arbiter_fails: 1 } };
const failing = () => ({ findings: [{ text: 'crashes on empty input', blocking: true }] });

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
  const designs = project.events('document.shown').map(({ title, markdown }) => `${title}: ${markdown}`);
  expect(designs).toEqual([
    expect.stringMatching(/^Design: # .*\(v1\)\n/),
    expect.stringMatching(/\(v2\)\n/),
  ]);
});

test('a finished design run cannot be resumed or rewound over the apply that followed it', async () => {
  const project = makeTridentProject();
  await project.trident('new', 'work');
  const { id } = await project.status();
  await project.trident('apply');

  expect(await project.enbanc('resume', id)).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('has gone on in'),
  });
  expect(project.record('generator.md')).toContain('- Status: done');
  await project.trident('archive', '--no-skill');
  expect(await project.enbanc('rewind', '1')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('archived'),
  });
});

test('a design gets no worktree, where apply would not find it', async () => {
  expect((await makeTridentProject().trident('new', 'work', '--worktree')).exitCode).toBe(2);
});

test.each(['new', 'auto'])('%s refuses an empty request, and starts no run', async (verb) => {
  const project = makeTridentProject();

  expect(await project.trident(verb, ' ')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining(`The request is empty. Say what to do, as in: enbanc trident ${verb}`),
  });
  expect(existsSync(join(project.home, 'runs'))).toBe(false);
});

test('archive --no-skill writes none, though the Discriminator has learned something', async () => {
  const files = {
    '.trident/work/generator.md': FOREIGN.replace(': ready', ': done'),
    '.trident/work/discriminator.md': '## Codebase Patterns Learned\n- [v1] Errors carry a code\n',
  };
  const project = makeTridentProject({}, { files });

  expect(await project.json('trident', 'archive', '--no-skill')).toMatchObject({ slug: 'work', skill: null });
  expect(existsSync(join(project.dir, '.agents'))).toBe(false);
});

// A later run finds an earlier one's base in the store of runs, which runs on the test kit do not share.

test('a second apply judges the first one’s work too, its tampering included', async () => {
  const project = makeTridentProject(
    {
      generator: (turn) => void turn.sh('rm -f a.test.js'),
      arbiter: (turn) => (turn.call === 1 ? { passed: false, summary: 'No.' } : {}),
    },
    { config: ONE_REFUSAL, files: { ...READY, 'a.test.js': "test('adds', () => expect(1).toBe(1));\n" } },
  );
  await project.trident('apply');
  await project.enbanc('stop');

  expect((await project.trident('apply')).exitCode).toBe(3);
  expect((await project.status()).questions).toMatchObject([{ kind: 'tampering' }]);
});

test('stopping at the third strike wins no further fix, and a fix by hand keeps it on record', async () => {
  const project = makeTridentProject(
    {
      discriminator: failing,
      arbiter: (turn) => (turn.read('work.txt') === 'mended' ? {} : { passed: false, summary: 'No.' }),
    },
    { files: READY },
  );
  const fixes = () => project.calls('generator').filter(({ job }) => job === 'implement').length;
  await project.trident('apply');
  await project.enbanc('stop');
  expect((await project.trident('apply')).exitCode).toBe(3);
  expect(fixes()).toBe(5);
  expect((await project.enbanc('override', 'pass', '--reason', 'x')).stderr).toContain('enbanc answer');

  project.write({ 'work.txt': 'mended' });
  await project.enbanc('answer', 'fix-by-hand');
  expect((await project.enbanc('resume')).exitCode).toBe(0);
  expect(project.record('arbiter.md').match(/Recommendation: FAIL/g)).toHaveLength(5);
  expect(project.record('apply-log.md')).toContain('I have fixed it by hand');
});

test('a new design of a task that is implementing passes, and leaves the unfinished code as it is', async () => {
  const arbiter = ({ job }) => (job === 'review-code' ? { passed: false, summary: 'No.' } : {});
  const project = makeTridentProject({ arbiter }, { config: ONE_REFUSAL, files: READY });
  await project.trident('apply');
  await project.enbanc('stop');

  expect((await project.trident('new', 'work')).exitCode).toBe(0);
  expect((await project.status()).outcome).toBe('accepted');
  expect(project.read('work.txt')).toBe('iteration 1\n');
});
