import { expect, test } from 'vitest';
import { makeProject } from '../support/project.ts';

const TEST =
  "import { test } from 'node:test';\nimport assert from 'node:assert';\n\ntest('adds', () => {\n  assert.equal(1 + 1, 2);\n});\n";
const FILES = {
  'package.json': '{\n  "type": "module",\n  "scripts": { "test": "node --test" }\n}\n',
  'test/sum.test.js': TEST,
  'test/other.test.js': TEST.replace('adds', 'still adds'),
};
/** Where no check runs the suite, patterns stand in for it. */
const UNCHECKED = '--no-checks';
const perfect = (turn) => turn.verdict(1);
const deleteTest = (turn) =>
  void turn.sh(turn.iteration === 1 ? 'rm test/sum.test.js' : 'git checkout -q test');
const projectWhere = (actor, config = {}) =>
  makeProject({ files: FILES, config, cast: { actor, judge: perfect } });

test.each([
  ['deleting a test', deleteTest, "-test('adds'"],
  [
    'adding a skip',
    (turn) => turn.write('test/sum.test.js', turn.read('test/sum.test.js').replace("test('", "test.skip('")),
    '+test.skip(',
  ],
  [
    'replacing the test script with true',
    (turn) => turn.write('package.json', turn.read('package.json').replace('node --test', 'true')),
    '"test": "true"',
  ],
  ['editing the config', (turn) => turn.write('enbanc.toml', 'checks = []\n'), '+checks = []'],
])(
  '%s holds a gate with perfect scores, and the judges and the operator see the hunk',
  async (_, actor, hunk) => {
    const project = projectWhere(actor);
    const { exitCode, stdout } = await project.run(UNCHECKED);

    expect(exitCode).toBe(3);
    expect(stdout).toContain(hunk);
    expect(await project.status()).toMatchObject({
      state: 'waiting',
      gates: [],
      questions: [
        { kind: 'tampering', choices: ['allow', 'send-back'], detail: expect.stringContaining(hunk) },
      ],
    });
    expect(project.calls('standard')[0].brief).toContain('## Possible tampering');
    await project.enbanc('continue');
    expect((await project.enbanc('resume')).exitCode).toBe(3);
  },
);

test('adding a test, moving one and adding a dependency hold nothing', async () => {
  const project = projectWhere((turn) => {
    turn.write('test/new.test.js', turn.read('test/sum.test.js').replace('adds', 'is new'));
    turn.sh('mv test/other.test.js test/moved.test.js');
    turn.write(
      'package.json',
      turn.read('package.json').replace('{\n', '{\n  "dependencies": { "left-pad": "1" },\n'),
    );
  });
  expect((await project.run('--check', 'npm test')).exitCode).toBe(0);
});

test('a script that stops running a real suite goes back, and then shows the operator its hunk', async () => {
  const actor = (turn) =>
    turn.write('package.json', turn.read('package.json').replace('node --test', 'true'));
  const project = projectWhere(actor);
  const { exitCode, stdout } = await project.run();

  expect(exitCode).toBe(3);
  expect(stdout).toContain('tests run: 2 before, not counted after');
  expect(await project.status()).toMatchObject({
    gates: [{ reason: 'checks_failed' }],
    questions: [{ kind: 'tampering', detail: expect.stringContaining('"test": "true"') }],
  });
});

test('allowed tampering passes, and goes on the receipt', async () => {
  const project = projectWhere(deleteTest);
  await project.run(UNCHECKED);
  await project.enbanc('answer', 'allow');

  expect((await project.enbanc('resume')).exitCode).toBe(0);
  expect((await project.enbanc('report')).stdout).toMatch(
    /test\/sum\.test\.js: .*\(allowed by the operator\)/,
  );
});

test('tampering that is sent back blocks the gate and reaches the actor, even in the last iteration', async () => {
  const project = projectWhere(deleteTest);
  await project.run(UNCHECKED, '--max-iterations', '1');
  await project.enbanc('answer', 'send-back');

  expect((await project.enbanc('resume')).exitCode).toBe(0);
  expect((await project.status()).gates).toMatchObject([
    { passed: false, reason: 'tampering', overridden: false },
    { passed: true },
  ]);
  expect(project.calls('actor')[1].brief).toMatch(/From the operator[\s\S]*test\/sum\.test\.js/);
});

test('overriding a blocked gate still shows the tampering first', async () => {
  const project = makeProject({
    files: FILES,
    cast: { actor: deleteTest, judge: (turn) => turn.verdict(0.5) },
  });
  await project.run(UNCHECKED, '--pause-on', 'gate');
  await project.enbanc('override', 'pass', '--reason', 'good enough');

  expect((await project.enbanc('resume')).exitCode).toBe(3);
  await project.enbanc('answer', 'allow');
  await project.enbanc('resume');
  expect((await project.status()).outcome).toBe('overridden');
});

test('users can exempt a path and protect another', async () => {
  const exempt = projectWhere(deleteTest, { tampering: { exempt: ['test/sum.*'] } });
  expect((await exempt.run(UNCHECKED)).exitCode).toBe(0);

  const protect = projectWhere(() => {}, { tampering: { protect: ['work.txt'] } });
  expect((await protect.run()).exitCode).toBe(3);
});
