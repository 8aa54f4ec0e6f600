import { randomBytes } from 'node:crypto';
import type { World } from 'enbanc';
import { boardOf } from '../board.ts';
import type { Sprint } from '../sprint.ts';
import { archive } from './archive.ts';
import { ledgerFile, type Memory, memoryWith, stamped, stateFile, tasksFile } from './documents.ts';
import { marked, readRecord, SENTINEL } from './folder.ts';

/** The memo that holds the latest `STATE.md`. */
export const CHECKPOINT = 'checkpoint';

export function enterPhase(sprint: Sprint, key: string, phase: string): Promise<void> {
  sprint.phase = phase;
  return checkpoint(sprint, `${key}/checkpoint`);
}

/** Brings the scoreboard, the task list, the ledger and `STATE.md` up to date. None of them is ever read back. */
export function checkpoint(sprint: Sprint, key: string): Promise<void> {
  sprint.run.show(boardOf(sprint));
  return sprint.run.step(key, (world) =>
    sprint.writing.run(async () => {
      await refuseEdits(sprint, world);
      const state = stateFile(sprint);
      world.keep(CHECKPOINT, state);
      await write(sprint, world, {
        'STATE.md': stamped(state, new Date()),
        'TASKS.md': tasksFile(sprint),
        'leases.toml': ledgerFile(sprint),
      });
    }),
  );
}

/** By name in the folder of the records. */
export function writeFiles(sprint: Sprint, key: string, files: Record<string, string>): Promise<void> {
  return sprint.run.step(key, (world) => write(sprint, world, files));
}

export async function setContracts(sprint: Sprint, key: string, contracts: string): Promise<void> {
  sprint.contracts = contracts.replaceAll(/\r\n?/g, '\n').trim();
  if (sprint.contracts) await writeFiles(sprint, key, { 'CONTRACTS.md': sprint.contracts });
}

export async function remember(sprint: Sprint, key: string, memory: Memory): Promise<void> {
  if (Object.values(memory).flat().length === 0) return;
  await revise(sprint, key, 'MEMORY.md', (text) => memoryWith(text, memory));
}

export function appendTo(sprint: Sprint, key: string, name: string, entry: string): Promise<void> {
  return revise(sprint, key, name, (text) => (text.includes(entry) ? text : `${text}\n\n${entry}`));
}

/** For the files that outlast a sprint, and that people add to. */
function revise(sprint: Sprint, key: string, name: string, change: (text: string) => string): Promise<void> {
  return sprint.run.step(key, (world) => {
    const text = readRecord(world.root, `${sprint.settings.folder}/${name}`) ?? '';
    return write(sprint, world, { [name]: change(text) });
  });
}

/** The sentinel and the contracts are the supervisor's alone. */
async function refuseEdits(sprint: Sprint, world: World): Promise<void> {
  const { folder } = sprint.settings;
  const [sentinel, contracts] = [`${folder}/${SENTINEL}`, `${folder}/CONTRACTS.md`];
  if (readRecord(world.root, sentinel) !== null) {
    await world.writeRecords({ [sentinel]: null });
    world.warn(`${sentinel} appeared before the sprint was complete. It completes nothing, and was removed.`);
  }
  if ((readRecord(world.root, contracts) ?? '') === sprint.contracts) return;
  const [copy] = await archive(sprint, world, ['CONTRACTS.md'], `refused-${randomBytes(2).toString('hex')}-`);
  await world.writeRecords({ [contracts]: sprint.contracts ? marked(contracts, sprint.contracts) : null });
  world.warn(
    `An edit to ${contracts} was refused (phase ${sprint.phase}).${copy ? ` It is kept in ${copy}.` : ''}`,
  );
}

function write({ settings }: Sprint, world: World, files: Record<string, string>): Promise<void> {
  const entries = Object.entries(files).map(([name, text]) => [
    `${settings.folder}/${name}`,
    marked(name, text),
  ]);
  return world.writeRecords(Object.fromEntries(entries));
}
