import { type Candidate, type Decision, type Escalation, prompts, prose, type Review } from 'enbanc';
import { isMustFix, type Reply } from './replies.ts';

export type Result = Review<Reply<'result'>>;

/** A red check counts as a must-fix. */
export function decide(result: Result, candidate: Candidate): Decision {
  const red = prompts.redChecks(candidate).map(({ command, ending }) => `${command} is red (${ending})`);
  const items = mustFixItems(result);
  const decision = {
    dissent: false,
    score: null,
    measures: [],
    counts: [{ name: 'must-fix', value: items + red.length, limit: null }],
    warnings: [],
  };
  if (red.length > 0)
    return { ...decision, passed: false, reason: 'checks_failed', explanation: red.join('; ') };
  if (items === 0) return { ...decision, passed: true, reason: null, explanation: 'no must-fix item' };
  const explanation = `${prose.counted(items, 'must-fix item')} in ${result.reply.artifact}`;
  return { ...decision, passed: false, reason: 'must_fix', explanation };
}

export function outOfFixes(maxFixes: number, { explanation }: Decision, result: Result): Escalation {
  return {
    text: `The fix rounds are used up (max_fixes = ${maxFixes}), and the work has not passed: ${explanation}.`,
    detail: result.reply.findings
      .filter(isMustFix)
      .map(({ text }) => text)
      .join('\n'),
    choices: [
      { id: 'fix-again', label: 'Grant one more fix' },
      {
        id: 'accept-with-risks',
        label: 'Close it as it is, with the risks noted',
        needs: 'text',
        accepts: true,
      },
      { id: 'reject', label: 'Reject: end the run, and leave the work as it is' },
    ],
  };
}

/** A reviewer may keep its items to the document, and then there is at least one. */
function mustFixItems(result: Result): number {
  if (!result.reply.must_fix || result.excused) return 0;
  return Math.max(result.reply.findings.filter(isMustFix).length, 1);
}
