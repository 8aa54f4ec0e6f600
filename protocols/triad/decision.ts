import { type Candidate, type Decision, type Escalation, prompts, prose, type Review } from 'enbanc';
import { isMustFix, type Reply } from './replies.ts';

export type Result = Review<Reply<'result'>>;

/** The work passes with no must-fix item. Each red check counts as one. */
export function decide(result: Result, candidate: Candidate): Decision {
  const red = prompts.redChecks(candidate).map(({ command, ending }) => `${command} is red (${ending})`);
  const items = mustFixItems(result);
  const faults =
    red.length > 0 ? red : [`${prose.counted(items, 'must-fix item')} in ${result.reply.artifact}`];
  const counts = [{ name: 'must-fix', value: items + red.length, limit: null }];
  if (items + red.length === 0) return { passed: true, explanation: 'no must-fix item', counts };
  return { passed: false, reason: 'must_fix', explanation: faults.join('; '), counts };
}

export function outOfFixes(maxFixes: number, { explanation }: Decision, result: Result): Escalation {
  return {
    text: `The fix rounds are used up (max_fixes = ${maxFixes}), and the work has not passed: ${explanation}.`,
    detail: result.reply.findings
      .filter(isMustFix)
      .map(({ text }) => text)
      .join('\n'),
    choices: {
      'fix-again': 'Grant one more fix',
      'accept-with-risks': { label: 'Close it as it is, with the risks noted', needs: 'text', accepts: true },
      reject: 'Reject: end the run, and leave the work as it is',
    },
  };
}

/** A reviewer may set `must_fix` and list its items only in the document. That counts as one item. */
function mustFixItems(result: Result): number {
  if (!result.reply.must_fix || result.excused) return 0;
  return Math.max(result.reply.findings.filter(isMustFix).length, 1);
}
