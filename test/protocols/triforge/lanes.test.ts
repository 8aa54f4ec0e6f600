import { expect, test } from 'vitest';
import { makeSprint, task } from './project.ts';

test('a lane with no coverage line, or one that misses a file, blocks convergence until the third cycle asks', async () => {
  const project = makeSprint([task('T1')], {
    lane: ({ iteration }) =>
      [{ coverage: null }, { review_scope: [] }, { coverage: 'partial — no time' }][iteration - 1],
  });
  expect((await project.run()).exitCode).toBe(3);

  expect(project.gates()).toEqual(['coverage_gap', 'coverage_gap']);
  expect(project.jobs('lane')[2].brief).toContain('did not name T1.txt');
  expect(project.jobs('fix')).toEqual([]);
  expect(project.question()).toMatchObject({
    kind: 'escalation',
    detail: expect.stringContaining('Recommended: send it back'),
  });
  expect(project.read('ops/REVIEW_LOGIC.md')).toMatch(/\nCoverage: partial — no time\n$/);
  expect(project.gained()).toEqual([]);

  expect((await project.answer('send-back', '--text', 'Look harder')).exitCode).toBe(0);
  expect(project.jobs('fix')[0].brief).toContain('Look harder');
});

test('findings are merged and fixed, while a made sentinel and an edit to the contracts are refused', async () => {
  const project = makeSprint(
    [task('T1')],
    {
      lane({ iteration, seat, finding }) {
        const opinion = finding({
          severity: 'P3',
          line: 9,
          summary: `${seat} says so`,
          advice: seat === 'logic' ? 'add' : 'remove',
        });
        return iteration === 1 ? { findings: [finding(), opinion] } : {};
      },
      fix({ write }) {
        write('ops/.sprint-complete', '');
        write('ops/CONTRACTS.md', 'Anything goes.\n');
        write('T1.txt', 'fixed\n');
        return { proposals: ['Allow any text'] };
      },
    },
    { triforge: { lanes: ['logic', 'security'] } },
  );
  expect((await project.run()).exitCode).toBe(0);

  expect(project.gates()).toEqual(['not_converged', null]);
  expect(project.events('gate.decided')[0].decision).toMatchObject({
    dissent: true,
    explanation: 'P2 1 > 0',
  });
  expect(project.jobs('fix')[0].brief).toMatch(
    /1\. .*it is wrong \(logic, security\).*CONTRADICTION at T1.txt:9/s,
  );
  const secondLooks = project
    .jobs('lane')
    .slice(2)
    .map(({ brief }) => brief);
  expect(secondLooks.map((brief) => brief.match(/\w+ says so/g)).sort()).toEqual([
    ['logic says so'],
    ['security says so'],
  ]);
  expect(project.read('ops/TASKS.md')).toMatch(/Review dispositions — Cycle 1\n\n.*it is wrong.* — fixed/);

  expect(project.warnings()).toMatch(/sprint-complete appeared before the sprint was complete/);
  expect(project.warnings()).toMatch(/An edit to ops\/CONTRACTS.md was refused/);
  expect(project.read('ops/CONTRACTS.md')).toContain('Each file holds its id.');
  expect(project.read('ops/MEMORY.md')).toContain('## Interface proposals\n- Allow any text');
  expect(project.git('show', 'main:T1.txt')).toBe('fixed');
});

test('--convergence fast lets a P2 through, but never a red check', async () => {
  const project = makeSprint(
    [task('T1')],
    {
      test: ({ write }) => write('red', ''),
      fix: ({ sh }) => void sh('rm red'),
      lane: ({ finding }) => ({ findings: [finding()] }),
    },
    { config: { checks: ['test ! -e red'] } },
  );
  expect((await project.run('--convergence', 'fast')).exitCode).toBe(0);

  expect(project.gates()).toEqual(['checks_failed', null]);
  expect(project.jobs('lane')).toHaveLength(1);
  expect(project.events('report.given')[0].markdown).toMatch(/Findings that remain.*it is wrong/s);
});

test('an edit at the waiting gate is reviewed before it is promoted, and a waived finding stops blocking', async () => {
  const project = makeSprint([task('T1')], {
    lane: ({ finding }) => ({ findings: [finding({ id: 'wrong' })] }),
  });
  expect((await project.run('--pause-on', 'gate')).exitCode).toBe(3);
  await project.enbanc('waive', 'wrong', '--reason', 'Known');
  expect((await project.enbanc('resume')).exitCode).toBe(3);
  project.write({ 'T1.txt': 'by hand\n' });
  await project.enbanc('break', 'never');
  await project.enbanc('continue');

  expect((await project.enbanc('resume')).exitCode).toBe(0);
  expect(project.jobs('lane').at(-1).brief).toContain('+by hand');
  expect(project.git('show', 'main:T1.txt')).toBe('by hand');
  expect(project.jobs('build')).toHaveLength(1);
});
