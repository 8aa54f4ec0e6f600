import type { World } from 'enbanc';
import type { Mailbox } from '../mailbox/folder.ts';
import { LAST_RUN } from '../mailbox/last-run.ts';
import { type LogEntry, mendLog, parseLog } from '../mailbox/log.ts';
import { withDriverFieldsOf } from '../mailbox/state.ts';
import { log, type Sitting, step } from '../sitting.ts';

/** Each belongs to a role or to the user. A change by another role is a question, since it may be the user's. */
const OWNED = ['GOAL.md', 'PLAN.md', 'BUILDER_TASK.md', 'REPORT.md', 'VERDICT.md', 'QUEUE.md'];
/** No role has a reason to write these, so they are simply put back. */
const DRIVERS = ['HUMAN.md', '.repairs', LAST_RUN];

export const LEAD_FILES = ['PLAN.md', 'BUILDER_TASK.md', 'REPORT.md'];

type Files = Record<string, string | null>;

export interface Terms {
  /** Unique in the iteration. */
  name: string;
  role: string;
  /** The mailbox files that may change during the turn, beside LOG.md and the lists of STATE.md. */
  owns: string[];
  /** The driver goes on writing STATE.md during this turn. */
  isAside?: boolean;
}

export interface Custody {
  /** For the turn's own `prepare`. */
  prepare(world: World): void;
  /** After the turn. Returns what was logged during it. */
  settle(): Promise<LogEntry[]>;
}

/** Snapshots leave the mailbox out, so this is what holds a role to its own files there. */
export function custodyOf(sitting: Sitting, terms: Terms): Custody {
  const { mailbox, iteration } = sitting;
  const memo = `mailbox/${iteration.number}/${terms.name}`;
  const watched = OWNED.filter((name) => !terms.owns.includes(name));
  return {
    prepare(world) {
      // What a failed or killed try wrote must not become the state that the next one is compared with.
      // A turn that is taken again after it was settled, as when work is sent back, starts from the files as they are.
      const wasSettled = world.recall(`${memo}/settled`);
      if (world.recall(memo) && !wasSettled) return;
      world.keep(memo, readAll(mailbox, [...watched, ...DRIVERS, 'STATE.md', 'LOG.md']));
      if (wasSettled) world.keep(`${memo}/settled`, false);
    },
    async settle() {
      const { logged, strays } = await step(sitting, `${terms.name}/custody`, (world) => {
        const before = world.recall<Files>(memo) ?? {};
        world.keep(`${memo}/settled`, true);
        const changed = changedSince(mailbox, before, watched);
        const strays = changed.map((name) => ({ name, was: before[name] ?? null, is: mailbox.find(name) }));
        return { logged: restoreDriversFiles(sitting, terms, before, world), strays };
      });
      if (strays.length > 0) await askAboutStrays(sitting, terms, strays);
      return logged;
    },
  };
}

function restoreDriversFiles(
  sitting: Sitting,
  { role, isAside }: Terms,
  before: Files,
  world: World,
): LogEntry[] {
  const { mailbox } = sitting;
  const mended = mendLog(before['LOG.md'] ?? '', mailbox.read('LOG.md'));
  mailbox.write('LOG.md', mended.log);
  if (!isAside)
    mailbox.write('STATE.md', withDriverFieldsOf(before['STATE.md'] ?? '', mailbox.read('STATE.md')));
  for (const name of changedSince(mailbox, before, DRIVERS)) {
    if (name === 'HUMAN.md') {
      const warning = `HUMAN.md changed during the turn of ${role}, and was put back: only the inbox gives answers`;
      world.keep(`ignored/${sitting.iteration.number}/${role}`, mailbox.find(name));
      world.warn(`${warning}.`);
      log(sitting, warning);
    }
    mailbox.write(name, before[name] ?? null);
  }
  return parseLog(mended.added);
}

async function askAboutStrays(
  sitting: Sitting,
  { name, role }: Terms,
  strays: { name: string; was: string | null }[],
): Promise<void> {
  const paths = strays.map((stray) => `${sitting.settings.mailbox}/${stray.name}`);
  const question = strayWriteQuestion(
    `Files that ${role} may not write changed during its turn:`,
    paths,
    'Put them back as they were before the turn (the journal keeps the changes)',
  );
  const { choice } = await sitting.run.ask(`${sitting.iteration.number}/${name}/strays`, question);
  if (choice !== 'undo') return;
  await step(sitting, `${name}/undone`, () => {
    for (const stray of strays) sitting.mailbox.write(stray.name, stray.was);
  });
}

function changedSince(mailbox: Mailbox, before: Files, names: string[]): string[] {
  return names.filter((name) => name in before && mailbox.find(name) !== before[name]);
}

function readAll(mailbox: Mailbox, names: string[]): Files {
  return Object.fromEntries(names.map((name) => [name, mailbox.find(name)]));
}
