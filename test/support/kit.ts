import { testRun } from 'enbanc/testing';
import { onTestFinished, vi } from 'vitest';
import { makeFolder } from './repository.ts';

/** A run on the test kit that sees no config of this machine's, and is removed after the test. */
export async function startRun(protocol, options) {
  vi.stubEnv('XDG_CONFIG_HOME', makeFolder());
  vi.stubEnv('GIT_CONFIG_GLOBAL', '/dev/null');
  vi.stubEnv('GIT_CONFIG_NOSYSTEM', '1');
  const run = await testRun(protocol, options);
  onTestFinished(() => run.dispose());
  return run;
}

/** The same, played until it ends or needs a person. */
export async function playRun(protocol, options) {
  const run = await startRun(protocol, options);
  await run.play();
  return run;
}

export const approve = () => ({ passed: true, summary: 'Fine.' });

export const object = (text, file?) => ({
  passed: false,
  summary: 'Not yet.',
  findings: [{ text, file, blocking: true }],
});

/** An agent that writes a file, with text that differs in each of its turns. */
export const writing = (path) => (turn) => {
  turn.write(path, `${turn.seat} ${turn.call}\n`);
  return `Wrote ${path}.`;
};

/** The agents of a Tribunal that passes at once. */
export const TRIBUNAL = {
  work: writing('work.txt'),
  judge: () => ({
    score: 0.9,
    passed: true,
    criterion_scores: { correctness: 0.9, completeness: 0.9, safety: 0.9, clarity: 0.9 },
    feedback_summary: 'Fine.',
  }),
  meta: () => ({ verdict_quality: 'sound', bias_detected: false }),
};
