import { randomBytes } from 'node:crypto';
import { prose, type Run, repo, type unstable, type World } from 'enbanc';
import { boardOf } from '../board.ts';
import { settingsSchema } from '../settings.ts';
import type { Branches, Sprint } from '../sprint.ts';
import { ledgerFile, type Memory, memoryWith, stamped, stateFile, tasksFile } from './documents.ts';
import { marked, readRecord, SENTINEL } from './folder.ts';

/** The memo that holds the latest `STATE.md`. */
const CHECKPOINT = 'checkpoint';

/** The memo that holds the branches as the last sprint left them, for the one that `enbanc amend` begins. */
const LAST_BRANCHES = 'branches';

/** Contents by name in the sprint's folder. Null removes a file. */
type Files = Record<string, string | null>;

export function enterPhase(run: Run, sprint: Sprint, phase: string): Promise<void> {
  sprint.phase = phase;
  return checkpoint(run, sprint);
}

export function endSprint(run: Run, sprint: Sprint, phase: string): Promise<void> {
  sprint.isOver = true;
  return enterPhase(run, sprint, phase);
}

export function lastBranches(world: World): Branches | undefined {
  return world.recall<Branches>(LAST_BRANCHES);
}

/** Brings the scoreboard, the task list, the ledger and `STATE.md` up to date. None of them is ever read back. */
export function checkpoint(run: Run, sprint: Sprint): Promise<void> {
  run.show(boardOf(sprint));
  return run.step('checkpoint', (world) =>
    sprint.writing.run(async () => {
      await refuseEdits(sprint, world);
      const state = stateFile(sprint);
      world.keep(CHECKPOINT, state);
      if (sprint.isOver) world.keep(LAST_BRANCHES, sprint.branches);
      await write(sprint, world, {
        'STATE.md': stamped(state, new Date()),
        'TASKS.md': tasksFile(sprint),
        'leases.toml': ledgerFile(sprint),
      });
    }),
  );
}

/** Rewrites `STATE.md` whenever an agent compacts its context. That happens during a turn, where no step can run. */
export async function watchCompactions(host: unstable.ServiceHost): Promise<unstable.Service> {
  const rewrite = async (role: string): Promise<void> => {
    const state = host.state.memos.get(CHECKPOINT);
    if (typeof state !== 'string') return;
    const { repository, recordPaths, settings } = host.state.plan;
    const path = `${settingsSchema.parse(settings).folder}/STATE.md`;
    const text = stamped(state, new Date(), `as ${role} compacted its context`);
    await repo.writeRecordFiles(repository.root, recordPaths, { [path]: marked(path, text) }, host);
  };
  const report = (error: unknown): void => host.warn(prose.errorMessage(error));
  const unsubscribe = host.subscribe((events) => {
    for (const event of events) if (event.type === 'turn.compacted') rewrite(event.role).catch(report);
  });
  return { close: unsubscribe };
}

export function writeFiles(run: Run, sprint: Sprint, files: Files): Promise<void> {
  return run.step('files', (world) => write(sprint, world, files));
}

export async function setContracts(run: Run, sprint: Sprint, contracts: string): Promise<void> {
  sprint.contracts = contracts.replaceAll(/\r\n?/g, '\n').trim();
  if (sprint.contracts) await writeFiles(run, sprint, { 'CONTRACTS.md': sprint.contracts });
}

export async function remember(run: Run, sprint: Sprint, memory: Memory): Promise<void> {
  if (Object.values(memory).flat().length === 0) return;
  await revise(run, sprint, 'MEMORY.md', (text) => memoryWith(text, memory));
}

/** Edits one of the files that outlast a sprint, and that people add to. */
export function revise(
  run: Run,
  sprint: Sprint,
  name: string,
  change: (text: string) => string,
): Promise<void> {
  return run.step('revise', (world) =>
    write(sprint, world, { [name]: change(read(sprint, world, name) ?? '') }),
  );
}

/** Copies those of the files that exist to the archive, and returns the paths of the copies. */
export async function archive(sprint: Sprint, world: World, names: string[], prefix = ''): Promise<string[]> {
  const { run, date, settings } = sprint;
  const copies: Files = {};
  for (const name of names) {
    const text = read(sprint, world, name);
    if (text !== null)
      copies[`archive/${date}/${run.id}/${prefix}${name.replace(/\.md$/, '.sprint.md')}`] = text;
  }
  await write(sprint, world, copies);
  return Object.keys(copies).map((name) => `${settings.folder}/${name}`);
}

export function remove(sprint: Sprint, world: World, names: string[]): Promise<void> {
  return write(sprint, world, Object.fromEntries(names.map((name) => [name, null])));
}

export function write({ settings }: Sprint, world: World, files: Files): Promise<void> {
  const entries = Object.entries(files).map(([name, text]) => [
    `${settings.folder}/${name}`,
    text === null ? null : marked(name, text),
  ]);
  return world.writeRecords(Object.fromEntries(entries));
}

function read({ settings }: Sprint, world: World, name: string): string | null {
  return readRecord(world.checkout, `${settings.folder}/${name}`);
}

/** Only the supervisor may write the sentinel and the contracts, so anyone else's change to them is undone. */
async function refuseEdits(sprint: Sprint, world: World): Promise<void> {
  const { folder } = sprint.settings;
  if (read(sprint, world, SENTINEL) !== null) {
    await remove(sprint, world, [SENTINEL]);
    world.warn(
      `${folder}/${SENTINEL} appeared before the sprint was complete. It completes nothing, and was removed.`,
    );
  }
  if ((read(sprint, world, 'CONTRACTS.md') ?? '') === sprint.contracts) return;

  const [copy] = await archive(sprint, world, ['CONTRACTS.md'], `refused-${randomBytes(2).toString('hex')}-`);
  await write(sprint, world, { 'CONTRACTS.md': sprint.contracts || null });
  const kept = copy ? ` It is kept in ${copy}.` : '';
  world.warn(`An edit to ${folder}/CONTRACTS.md was refused (phase ${sprint.phase}).${kept}`);
}
