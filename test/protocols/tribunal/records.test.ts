import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { makeProject, readLines } from '../../support/project.ts';

const ULID = /^[0-9A-HJKMNP-TV-Z]{26}$/;
const readJson = (...parts) => JSON.parse(readFileSync(join(...parts), 'utf8'));
const dissent = { adversarial: (turn) => (turn.iteration === 1 ? turn.verdict(0.4) : undefined) };

test('the original plugin’s events and files are kept, once each, across a resume', async () => {
  const project = makeProject({ cast: dissent, config: { tribunal: { onlooker: true } } });
  await project.run('--pause-on', 'dissent');
  await project.enbanc('continue');
  await project.enbanc('resume');

  const folder = join((await project.status()).records, 'tribunal');
  const events = readLines(join(folder, 'events.jsonl'));
  const types = events.map(({ event_type }) => event_type.replace('tribunal.', ''));
  const opening = ['iteration.start', 'actor.start', 'actor.complete', 'jury.empaneled'];
  expect(types.filter((type) => type !== 'judge.start' && type !== 'verdict')).toEqual([
    'session.start',
    ...[...opening, 'consensus.reached', 'dissent.recorded', 'meta.start', 'meta.complete', 'gate.blocked'],
    ...[...opening, 'consensus.reached', 'meta.start', 'meta.complete', 'gate.passed'],
    'session.complete',
  ]);
  expect(types.filter((type) => type === 'verdict')).toHaveLength(4);
  expect(events.map(({ sequence }) => sequence)).toEqual([...events.keys()]);
  expect(events[types.indexOf('gate.blocked')].payload).toMatchObject({
    task_id: expect.stringMatching(ULID),
    iteration_number: 0,
    reason: 'dissent_unresolved',
    failed_criterion: 'correctness',
    will_retry: true,
    retry_iteration_number: 1,
  });

  const task = join(folder, events[0].payload.task_id);
  const [first, second] = readdirSync(task).filter((name) => name.startsWith('iteration-'));
  expect(readFileSync(join(task, first, 'actor.md'), 'utf8')).toBe('Wrote work.txt.\n');
  expect(readdirSync(join(task, first, 'verdicts')).sort()).toEqual(
    readJson(task, first, 'jury.json')
      .map(({ judge_id }) => `${judge_id}.json`)
      .sort(),
  );
  expect(readJson(task, first, 'dissent.json')).toMatchObject({ disagreement_score: 0.5, resolution: null });
  expect(existsSync(join(task, second, 'dissent.json'))).toBe(false);
  expect(readJson(task, second, 'gate.json')).toEqual({ passed: true });
  expect(readJson(task, 'session-complete.json')).toMatchObject({ outcome: 'accepted', iterations_used: 2 });

  const key = createHash('sha256').update(`root:${project.dir}`).digest('hex').slice(0, 12);
  expect(readJson(project.stage, '.onlooker/tribunal', key, 'manifest.json')).toMatchObject({
    project_key: key,
    repo_root: project.dir,
  });
  expect(readLines(join(project.stage, '.onlooker/logs/onlooker-events.jsonl'))).toEqual(events);
});

test('nothing is written outside the run’s folder unless the config asks', async () => {
  const project = makeProject();
  await project.run();

  expect(existsSync(join(project.stage, '.onlooker'))).toBe(false);
});
