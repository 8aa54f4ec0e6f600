import { prose, type World } from 'enbanc';
import { type Iteration, log, step } from '../iteration.ts';
import type { Mailbox } from '../mailbox/folder.ts';
import { LAST_RUN } from '../mailbox/last-run.ts';
import { type LogEntry, mendLog, parseLog } from '../mailbox/log.ts';
import { withDriverFieldsOf } from '../mailbox/state.ts';

/** Each belongs to a role or to the user. A change during another role's turn is a question, since it may be the user's. */
const OWNED = ['GOAL.md', 'PLAN.md', 'BUILDER_TASK.md', 'REPORT.md', 'VERDICT.md', 'QUEUE.md'];
/** No role has a reason to write these, so they are simply put back. */
const DRIVERS = ['HUMAN.md', '.repairs', LAST_RUN];

export const LEAD_FILES = ['PLAN.md', 'BUILDER_TASK.md', 'REPORT.md'];

type Files = Record<string, string | null>;

interface GuardedTurn {
  /** Names the memo that keeps the files as they were before the turn. Unique in the iteration. */
  name: string;
  role: string;
  /** The mailbox files that may change during the turn, beside LOG.md and the lists of STATE.md. */
  owns: string[];
  /** The turn runs beside the lead's passes, so the driver goes on writing STATE.md during it. */
  isConcurrent?: boolean;
}

interface MailboxGuard {
  /** Notes the files. Call it from the turn's own `prepare`. */
  prepare(world: World): void;
  /** Compares the files after the turn, and returns what was logged during it. */
  settle(): Promise<LogEntry[]>;
}

/** Holds a role to its own files in the mailbox. `mayWrite` cannot, since snapshots leave the mailbox out. */
export function guardMailbox(iteration: Iteration, turn: GuardedTurn): MailboxGuard {
  const { mailbox, round } = iteration;
  const memo = `mailbox/${round.number}/${turn.name}`;
  const watched = OWNED.filter((name) => !turn.owns.includes(name));
  return {
    prepare(world) {
      // A retry keeps the first try's memo, so that what a failed try wrote is noticed too.
      // A turn that is taken again after it was settled, as when work is sent back, starts from the files as they are.
      const wasSettled = world.recall(`${memo}/settled`);
      if (world.recall(memo) && !wasSettled) return;
      const names = [...watched, ...DRIVERS, 'STATE.md', 'LOG.md'];
      world.keep(memo, Object.fromEntries(names.map((name) => [name, mailbox.find(name)])));
      if (wasSettled) world.keep(`${memo}/settled`, false);
    },
    async settle() {
      const { logged, strays } = await step(iteration, 'guarded', (world) => {
        const before = world.recall<Files>(memo) ?? {};
        world.keep(`${memo}/settled`, true);
        const changed = changedSince(mailbox, before, watched);
        const strays = changed.map((name) => ({ name, was: before[name] ?? null, is: mailbox.find(name) }));
        return { logged: restoreDriversFiles(iteration, turn, before, world), strays };
      });
      if (strays.length > 0) await askAboutStrays(iteration, turn.role, strays);
      return logged;
    },
  };
}

function restoreDriversFiles(
  iteration: Iteration,
  { role, isConcurrent }: GuardedTurn,
  before: Files,
  world: World,
): LogEntry[] {
  const { mailbox } = iteration;
  const mended = mendLog(before['LOG.md'] ?? '', mailbox.read('LOG.md'));
  mailbox.write('LOG.md', mended.log);
  if (!isConcurrent)
    mailbox.write('STATE.md', withDriverFieldsOf(before['STATE.md'] ?? '', mailbox.read('STATE.md')));
  for (const name of changedSince(mailbox, before, DRIVERS)) {
    if (name === 'HUMAN.md') {
      const warning = `HUMAN.md changed during the turn of ${role}, and was put back: only the inbox gives answers`;
      world.keep(`ignored/${iteration.round.number}/${role}`, mailbox.find(name));
      world.warn(`${warning}.`);
      log(iteration, warning);
    }
    mailbox.write(name, before[name] ?? null);
  }
  return parseLog(mended.added);
}

async function askAboutStrays(
  iteration: Iteration,
  role: string,
  strays: { name: string; was: string | null }[],
): Promise<void> {
  const paths = strays.map((stray) => `${iteration.settings.mailbox}/${stray.name}`);
  const { choice } = await iteration.scope.ask(
    `Files that ${role} may not write changed during its turn: ${prose.listed(paths)}.`,
    {
      keep: 'Keep the changes',
      undo: 'Put them back as they were before the turn (the journal keeps the changes)',
    },
    { kind: 'stray-write', detail: paths.join('\n') },
  );
  if (choice !== 'undo') return;
  await step(iteration, 'undone', () => {
    for (const stray of strays) iteration.mailbox.write(stray.name, stray.was);
  });
}

function changedSince(mailbox: Mailbox, before: Files, names: string[]): string[] {
  return names.filter((name) => name in before && mailbox.find(name) !== before[name]);
}
