import { expect, test } from 'vitest';
import { foreignMailbox, makeTrioProject, plan } from './project.ts';

const LOCAL = { 'VERDICT.md': '\ufeffverdict: iterate scope=local:work.txt\r\n' };

function takenOver(state, more = {}) {
  const project = makeTrioProject();
  project.write({ 'work.txt': 'begun\n' });
  project.commit('slice(work): begin');
  project.write(foreignMailbox(state, more));
  return project;
}

test.each([
  ['iteration: 3\nstatus: running\nphase: lead-done', {}, 'evaluate retire', 3],
  [
    'iteration: 3\nstatus: running\nphase: lead-running',
    {},
    'scout plan build review scout evaluate retire',
    3,
  ],
  ['iteration: 3\nstatus: iterate', { ...LOCAL, '.repairs': '1\n' }, 'repair scout evaluate retire', 4],
])('a mailbox at %j goes on from there', async (state, more, jobs, iteration) => {
  const project = takenOver(state, more);
  expect(await project.enbanc('run')).toMatchObject({ exitCode: 0 });
  expect(project.jobs()).toBe(jobs);
  expect(project.subjects().at(-1)).toBe(`loop: iteration ${iteration} — SHIP`);
  expect(project.mail('STATE.md')).toContain('last_run: 2026-09-17');
});

test.each([
  ['shipped', 'retirement'],
  ['needs_retirement', 'retirement'],
  ['needs_human', 'human-check'],
  ['blocked', 'blocked'],
  ['error', 'blocked'],
])('a mailbox that only says %s starts no agent, and waits for a person', async (status, kind) => {
  const project = takenOver(`iteration: 1\nstatus: ${status}`, { 'VERDICT.md': 'VERDICT: SHIP\n' });
  expect((await project.run()).exitCode).toBe(3);
  expect((await project.question()).kind).toBe(kind);
  expect(project.calls()).toEqual([]);
});

test.each([
  ['a malformed verdict', { 'VERDICT.md': 'VERDICT: MAYBE\n' }, [], 'VERDICT.md, line 1'],
  ['a malformed plan', { 'PLAN.md': plan('Bad_Id') }, [], 'PLAN.md, line 5'],
  ['another mission', { 'GOAL.md': '# Goal\nWrite the work down twice.\n' }, [], 'has the mission'],
  ['a live driver', { '.lock/pid': `${process.pid}\n` }, [], `in use by process ${process.pid}`],
  ['--open-loop with no queue', {}, ['--open-loop'], 'QUEUE.md'],
  ['a folder of product files', { '../src/a.js': '' }, ['--mailbox', 'src'], 'is no mailbox'],
  ['a wildcard, which would hide product files', {}, ['--mailbox', 's*/*'], 'has a * or ?'],
  ['a folder outside the repository', {}, ['--mailbox', '../loop'], 'must be a folder inside'],
])('%s is refused, and nothing is written', async (_, more, flags, message) => {
  const project = makeTrioProject({}, { files: foreignMailbox('iteration: 1\nstatus: running', more) });
  expect(await project.enbanc('run', ...flags)).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining(message),
  });
  expect(project.git('status', '--porcelain', '--ignored')).toBe('');
});
