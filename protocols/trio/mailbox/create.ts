import type { Mailbox } from './folder.ts';
import { goalFile, missionOf } from './goal.ts';
import { LAST_RUN } from './last-run.ts';
import { HEARTBEAT, LOCK, SESSION } from './liveness.ts';
import { LOG_HEADING } from './log.ts';
import { BLANK_STATE, parseState, withFields } from './state.ts';

const RUNTIME_FILES = ['.repairs', HEARTBEAT, SESSION, LOCK, LAST_RUN, '*.tmp'];

/** Adds the files and the state's keys that a mailbox lacks. It replaces only a GOAL.md that states no mission. */
export function createMissingFiles(mailbox: Mailbox, task: string, maxIterations: number): void {
  if (missionOf(mailbox.read('GOAL.md')) === '' && (task !== '' || mailbox.find('GOAL.md') === null)) {
    mailbox.write('GOAL.md', goalFile(task));
  }
  for (const name of ['PLAN.md', 'REPORT.md', 'VERDICT.md']) mailbox.write(name, mailbox.read(name));
  if (mailbox.read('LOG.md').trim() === '') mailbox.write('LOG.md', `${LOG_HEADING}\n`);
  ignoreRuntimeFiles(mailbox);

  const text = mailbox.read('STATE.md').trim() === '' ? BLANK_STATE : mailbox.read('STATE.md');
  const state = parseState(text);
  const fields = {
    schema: 1,
    max_iterations: maxIterations,
    ...(state.iteration === null && { iteration: 0 }),
    ...(state.status === null && ({ status: 'ready' } as const)),
    ...(state.mission === null && { mission: missionOf(mailbox.read('GOAL.md')) }),
  } as const;
  mailbox.write('STATE.md', withFields(text, fields));
}

export function ignoreRuntimeFiles(mailbox: Mailbox): void {
  const present = mailbox
    .read('.gitignore')
    .split('\n')
    .map((line) => line.trim().replace(/\/$/, ''));
  const missing = RUNTIME_FILES.filter((name) => !present.includes(name));
  if (missing.length > 0) mailbox.append('.gitignore', missing.join('\n'));
}
