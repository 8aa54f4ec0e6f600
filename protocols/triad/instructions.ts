import { prompts } from 'enbanc';
import { type JudgedRound, operatorsWords } from './cycle.ts';

/** What `GET /next` gives a client. */
export interface Instruction {
  action: keyof typeof REMINDERS;
  /** The server's own words. */
  note: string;
  /** The previous actor's message, unchanged. */
  message?: string;
  sha?: string;
  /** The blockers that a `result` may rule on. */
  open_findings?: object[];
}

const REMINDERS = {
  implement: 'Do the next task and leave it uncommitted. Then write a review request, and report `request`.',
  request: 'Write a review request that says which must-fix items it addresses, and report `request`.',
  verify:
    'Take the snapshot first: post {"commit": false} to /snapshot, and commit nothing. Or, if the operator has no ' +
    'uncommitted work, commit the worker’s as "wip: review snapshot <date and letter>", and post its sha. ' +
    'Then test the work, changing only tests and docs/, and report `verify`.',
  result: 'Write the review, and report `result` with its path and must_fix.',
  fix: 'Resolve the must-fix and needs-a-test items. Report `fix`, or `request` with a new review request.',
  close:
    'Update docs/plan-*.md, write the next task as Markdown under docs/, and report `close` with a commit_message. ' +
    'What you leave uncommitted is committed for you. Only if you committed a snapshot, you may give it the work’s ' +
    'own message with `git commit --amend`; earlier ones are folded in.',
  rollback: 'Run `git reset --hard` with this sha through the gate, then poll again. This needs no report.',
};

export function instruct(action: Instruction['action'], message?: string, more: string[] = []): Instruction {
  return { action, note: [REMINDERS[action], ...more].join(' '), message: message || undefined };
}

export function reasonsToFix(judged: JudgedRound): string[] {
  const { candidate, result } = judged;
  return [
    `The review is ${result.reply.artifact}.`,
    ...prompts
      .redChecks(candidate)
      .map(({ command, ending, log }) => `\`${command}\` is red (${ending})${log && `: see ${log}`}.`),
    ...operatorsWords(judged).map((words) => `From the operator: ${words}`),
  ];
}
