import { expect } from 'vitest';
import { startRun, TRIBUNAL } from '../../support/kit.ts';

export const TWO = '- [ ] T1 First\n- [ ] T2 Second\n';
export const until = (read) => expect.poll(read);
export const taskOf = (turn) => turn.env.ENBANC_TASK;

/** An author that writes a file with its task's name. */
export function ownFile(turn) {
  turn.write(`${taskOf(turn)}.txt`, `${turn.env.ENBANC_ITERATION}\n`);
  return 'Done.';
}

export const refuse = (text) => ({
  ...TRIBUNAL.judge(),
  score: 0.2,
  passed: false,
  findings: [{ text, blocking: true }],
});

/** A queue on `tasks.md`, with agents that pass everything unless `agents` says otherwise. */
export async function startQueue(list, { files, agents, parallel, ...options } = {}) {
  const run = await startRun('queue', {
    task: 'tasks.md',
    files: { 'tasks.md': list, ...files },
    agents: { ...TRIBUNAL, work: ownFile, ...agents },
    flags: parallel ? { parallel } : {},
    ...options,
  });
  const branch = () => run.status().branch;
  return Object.assign(run, {
    states: () => Object.fromEntries(run.status().tasks.map(({ id, state }) => [id, state])),
    onBranch: (path) => run.sh(`git show ${branch()}:${path}`),
    subjects: () => run.sh(`git log --reverse --format=%s main..${branch()}`).split('\n').filter(Boolean),
    filesOf: (id) =>
      run
        .sh(`git show --format= --name-only ${run.status().tasks.find((task) => task.id === id).commit}`)
        .split('\n'),
    briefs: (role, id) =>
      run.turns.filter((turn) => turn.role === role && taskOf(turn) === id).map(({ brief }) => brief),
  });
}

/** Lets nobody go on until so many have come. */
export function meeting(count) {
  const waiting = [];
  return () =>
    new Promise((leave) => {
      if (waiting.push(leave) >= count) for (const each of waiting) each();
    });
}
