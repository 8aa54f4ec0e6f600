import { readFileSync } from 'node:fs';
import { makeProject } from '../support/project.ts';

export const EXAMPLE = 'tests-first';

/**
 * A project for examples/tests-first.ts. Its first round has a red check, its second an objection, and its third passes.
 * Each agent goes by the round alone, so a turn that is killed and taken again does the same.
 */
export function makeExampleProject() {
  return makeProject({
    files: { [`.enbanc/protocols/${EXAMPLE}.ts`]: readFileSync(`examples/${EXAMPLE}.ts`, 'utf8') },
    config: { checks: ['test ! -e test/sum.txt || grep -q right src/sum.txt'] },
    // Each stays at work for a moment, so that a blow can land in its turn.
    cast: {
      tester({ write, sh }) {
        write('test/sum.txt', 'The sum is right.\n');
        sh('sleep 0.3');
        return 'Wrote a test.';
      },
      coder({ write, sh, iteration }) {
        write('src/sum.txt', ['wrong\n', 'right\n', 'right, also for zero\n'][iteration - 1]);
        sh('sleep 0.3');
        return 'Wrote the code.';
      },
      critic({ read, sh }) {
        sh('sleep 0.3');
        if (process.env.ENBANC_SEAT === 'critic' || read('src/sum.txt').includes('zero')) {
          return { passed: true, summary: 'Fine.' };
        }
        const findings = [{ text: 'Zero is missed.', file: 'src/sum.txt', blocking: true }];
        return { passed: false, summary: 'Not yet.', findings };
      },
    },
  });
}
