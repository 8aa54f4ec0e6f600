import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { isProtected } from '../../../protocols/triforge/phases/promotion.ts';
import { laneSchema, leaseReviewSchema, planSchema } from '../../../protocols/triforge/replies.ts';
import { combineLanes, decide, gapIn } from '../../../protocols/triforge/rules/convergence.ts';
import {
  advance,
  createLease,
  isDeterministic,
  recurringError,
} from '../../../protocols/triforge/rules/lease.ts';
import { reviewerFor, successorOf } from '../../../protocols/triforge/rules/pairing.ts';
import { NO_RISK, observe, scoreOf, whyHalt } from '../../../protocols/triforge/rules/risk.ts';
import { droppedTasks, planFaults, wavesOf } from '../../../protocols/triforge/rules/waves.ts';
import { finding, task } from './agents.ts';

const player = (agent, model = null) => ({ agent, model });

describe('a plan', () => {
  const terms = { done: [], open: [], quick: false, isWork: (path) => path !== 'ops/TASKS.md' };
  const faults = (tasks, more = {}) =>
    planFaults(planSchema.parse({ tasks }), { ...terms, ...more }).join('\n');

  test('drops an unmerged task unless it repeats it, or a new task takes over its files', () => {
    const dropped = (...tasks) => droppedTasks({ tasks }, [task('T1'), task('T2')]).map(({ id }) => id);
    expect(dropped(task('T1'), task('T3', { files: ['T2.txt'] }))).toEqual([]);
    expect(dropped(task('T1', { files: ['T1.txt', 'T2.txt'] }), task('T3'))).toEqual(['T2']);
  });

  test('puts each task in the wave after the last one that it depends on', () => {
    const dependencies = fc.array(fc.array(fc.nat(), { maxLength: 3 }), { minLength: 1, maxLength: 12 });
    const holds = (lists) => {
      const tasks = lists.map((list, n) =>
        task(`T${n}`, { depends: n ? list.map((on) => `T${on % n}`) : [] }),
      );
      const waves = wavesOf(tasks.toReversed(), []);
      const waveOf = (id) => waves.findIndex((wave) => wave.some((other) => other.id === id));
      for (const { id, depends } of tasks) expect(waveOf(id)).toBe(Math.max(-1, ...depends.map(waveOf)) + 1);
      expect(faults(tasks)).toBe('');
    };
    fc.assert(fc.property(dependencies, holds), { seed: 8 });
  });

  test.each([
    [[], 'no task'],
    [[task('A', { depends: ['B'] }), task('B', { depends: ['B'] })], 'cycle: B → B.'],
    [[task('A', { depends: ['Z'] })], 'Z, which is no task'],
    [[task('a.b'), task('A_b')], 'A_b is taken'],
    [[task('A', { files: ['./src/'] }), task('B', { files: ['SRC/x.js'] })], 'share SRC/x.js in wave 1'],
    [[task('A', { files: ['ops/TASKS.md'] })], 'only the supervisor or a check writes'],
  ])('is sent back with its cause (%#)', (tasks, cause) => {
    expect(faults(tasks)).toContain(cause);
  });

  test('may give one file to tasks of different waves, and depend on what is merged', () => {
    const tasks = [task('A', { depends: ['Z'] }), task('B', { files: ['A.txt'], depends: ['A'] })];
    expect(faults(tasks, { done: ['Z'] })).toBe('');
  });

  test('is quick with two files, and not with three', () => {
    expect(faults([task('A', { files: ['a', 'b'] })], { quick: true })).toBe('');
    expect(faults([task('A', { files: ['a', 'b', 'c'] })], { quick: true })).toContain('fewer than 3 files');
  });

  test.each([{ id: '-x' }, { id: 'a/b' }, { files: ['../x'] }, { files: ['/etc/x'] }, { files: [] }])(
    'with %j is no plan',
    (fields) => {
      expect(planSchema.safeParse({ tasks: [task('A', fields)] }).success).toBe(false);
    },
  );
});

describe('a lease', () => {
  const leaseAfter = (steps) =>
    steps.split(' ').reduce((lease, step) => advance(lease, step), createLease(task('A'), 1, player('a')));

  test.each([
    ['dispatch', 'building'],
    ['dispatch collect', 'review'],
    ['dispatch fail', 'failed'],
    ['dispatch orphan', 'orphaned'],
    ['dispatch orphan reclaim', 'requeued'],
    ['dispatch orphan reclaim requeue', 'leased'],
    ['dispatch orphan reclaim requeue dispatch orphan reclaim', 'escalated'],
    ['dispatch collect redispatch collect redispatch', 'building'],
    ['dispatch collect redispatch collect redispatch collect redispatch', 'escalated'],
    ['dispatch collect merge', 'merged'],
  ])('after "%s" is %s', (steps, state) => {
    expect(leaseAfter(steps).state).toBe(state);
  });

  test.each(['merge', 'dispatch merge', 'dispatch fail reclaim', 'dispatch collect merge merge'])(
    'cannot go "%s"',
    (steps) => {
      expect(() => leaseAfter(steps)).toThrow('cannot take the step');
    },
  );

  test('fails for good on a login, a quota or a missing program, and is orphaned otherwise', () => {
    const kinds = ['login', 'quota', 'not-started', 'deadline', 'crash', 'no-result'];
    expect(kinds.filter((kind) => isDeterministic({ kind }))).toEqual(kinds.slice(0, 3));
  });

  test('knows an error again without its line and its time', () => {
    const errors = [
      '2026-01-02T10:11:12Z a.js:3:1 no x',
      '2026-01-02 10:11:19 a.js:40:2 no x',
      'a.js:4 no y',
    ];
    expect(recurringError(errors)).toBeNull();
    expect(recurringError([...errors, '10:12:00 a.js:7:9 no x'])).toBe(errors[0]);
  });

  test('goes to another agent before another model, and never to its own author', () => {
    const [author, kin, outsider] = [player('a', '1'), player('a', '2'), player('b')];
    expect(reviewerFor([author], { players: [author, kin], fallback: [outsider] }, [])).toBe(outsider);
    expect(reviewerFor([author], { players: [author], fallback: [] }, [author, kin])).toBe(kin);
    expect(reviewerFor([author], { players: [author], fallback: [] }, [author])).toBeNull();
    expect(reviewerFor([author, outsider], { players: [outsider], fallback: [kin] }, [])).toBe(kin);
    expect(successorOf(author, { players: [author], fallback: [kin, outsider] })).toBe(outsider);
    expect(successorOf(author, { players: [author], fallback: [] })).toBeNull();
  });
});

describe('risk', () => {
  const riskAfter = (...looks) =>
    looks.reduce((risk, look) => observe(risk, Object.entries(look), ['a', 'b', 'own']), NO_RISK);

  test.each([
    [[{ a: '1' }, { a: '1', b: '1' }, { a: '2', b: '1' }], 0, false],
    [
      [
        { a: '1', b: '1' },
        { a: '1', b: '1' },
      ],
      0,
      false,
    ],
    [[1, 2, 3, 4, 5, 6].map((n) => ({ a: `${n}`, b: `${n}` })), 0, false],
    [[{ a: '1', 'test/a.test.js': '1', 'tests/test_b.py': '1', 'a_test.go': '1' }], 0, false],
    [[{ a: '1', 'test/x.test.js': '1' }], 25, true],
    [[{ a: '1' }, {}], 15, false],
    [[{ x: '1' }, { x: '2' }], 20, false],
    [[{ a: '1', x: '1' }], 25, true],
    [[{ a: '1' }, {}, { a: '1' }, {}], 30, true],
    [[{ x: '1' }, {}], 35, true],
  ])('after %j is %i', (looks, score, halts) => {
    const risk = riskAfter(...looks);
    expect([scoreOf(risk), whyHalt(risk) !== null]).toEqual([score, halts]);
  });

  test('halts at 51 files and not at 50', () => {
    const files = (length) => Object.fromEntries(Array.from({ length }, (_, n) => [`own/${n}`, '1']));
    expect(whyHalt(riskAfter(files(50)))).toBeNull();
    expect(whyHalt(riskAfter(files(51)))).toContain('51 files');
  });
});

describe('the lanes', () => {
  const lane = (name, findings, gap = null) => ({ lane: name, findings: findings.map(finding), gap });

  test('make one entry of one problem, with all sources and the highest confidence', () => {
    const { issues, contradictions } = combineLanes([
      lane('a', [
        { severity: 'P3', confidence: 'LOW' },
        { summary: 'no test covers this', advice: 'add' },
      ]),
      lane('b', [
        { line: 2, summary: 'It is wrong.' },
        { line: 40 },
        { summary: 'dead code', advice: 'remove' },
      ]),
    ]);
    expect(issues[0]).toMatchObject({ lanes: ['a', 'b'], severity: 'P2', confidence: 'HIGH' });
    expect(issues).toHaveLength(4);
    expect(contradictions).toMatchObject([[{ advice: 'add' }, { advice: 'remove' }]]);
  });

  test.each([
    ['P1', []],
    ['P2', ['fast']],
    ['P3 P3 P3', ['fast', 'standard']],
    ['P3 P3', ['fast', 'standard', 'deep']],
  ])('converge over %s in %j', (severities, modes) => {
    const results = combineLanes([
      lane(
        'a',
        severities.split(' ').map((severity) => ({ severity })),
      ),
      lane('b', []),
    ]);
    expect(['fast', 'standard', 'deep'].filter((mode) => decide(results, mode).passed)).toEqual(modes);
  });

  test('dissent when their votes differ', () => {
    const dissent = (...lanes) => decide(combineLanes(lanes), 'standard').dissent;
    expect(dissent(lane('a', [{ severity: 'P1' }]), lane('b', []))).toBe(true);
    expect(dissent(lane('a', [], 'partial'), lane('b', []))).toBe(true);
    expect(dissent(lane('a', [{ severity: 'P3' }]), lane('b', []))).toBe(false);
    expect(dissent(lane('a', [{ severity: 'P1' }]), lane('b', [{ severity: 'P2' }]))).toBe(false);
  });

  test('may write bold marks and ranges of lines', () => {
    const findings = [finding({ severity: '**P1**', line: '3-9' })];
    const reply = laneSchema.parse({
      summary: 's',
      findings,
      review_scope: ['a:1-20'],
      coverage: '**Complete**',
    });
    expect(reply.findings).toMatchObject([{ severity: 'P1', line: 3 }]);
    expect(gapIn(reply, ['a'])).toBeNull();
  });

  test('count a guess as P2 at most, and never converge over a gap', () => {
    expect(decide(combineLanes([lane('a', [{ severity: 'P1', confidence: 'LOW' }])]), 'fast').passed).toBe(
      true,
    );
    expect(decide(combineLanes([lane('a', [], 'no coverage line')]), 'fast').reason).toBe('coverage_gap');
  });

  test('have a gap with any coverage but "complete"', () => {
    const gap = (coverage) =>
      gapIn(laneSchema.parse({ summary: 's', findings: [], review_scope: ['./a'], coverage }), ['a']);
    expect([gap('complete'), gap(' Coverage: Complete\r\n')]).toEqual([null, null]);
    const others = fc.oneof(fc.jsonValue(), fc.constantFrom('incomplete', 'complete, but for a', undefined));
    fc.assert(
      fc.property(others, (coverage) => gap(coverage) !== null),
      { seed: 8 },
    );
  });

  test('cannot ask for changes without saying which', () => {
    expect(
      leaseReviewSchema.safeParse({ status: 'changes_requested', summary: 's', findings: [] }).success,
    ).toBe(false);
  });
});

test.each([
  ['OPS/Roster.toml', true],
  ['.Claude/settings.json', true],
  ['.kimi-code', true],
  ['.gitmodules', true],
  ['a/.b/claude.local.md', true],
  ['odd\nname/.mcp.json', true],
  ['a/opencode.json', true],
  ['ops/deploy.sh', false],
  ['NOT-AGENTS.md', false],
])('%j is protected: %s', (path, expected) => {
  expect(isProtected(path)).toBe(expected);
});
