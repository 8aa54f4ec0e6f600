import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { type Conversation, prose, UsageError, userInput, z } from 'enbanc';
import { applyLogFile, parseApplyLog } from './apply-log.ts';
import { generatorFile, parseGeneratorFile } from './generator-file.ts';
import {
  arbiterFile,
  discriminatorFile,
  parseArbiterFile,
  parseDiscriminatorFile,
} from './reviewer-files.ts';
import type { Task } from './task.ts';

/** Where a project keeps its tasks, from its root. */
export const RECORDS = '.trident';
/** The folder in it for finished tasks. No task may have this slug. */
export const ARCHIVE = 'archive';
export const GENERATOR_FILE = 'generator.md';

const LAST_RUN_FILE = 'last-run.json';
const CONVERSATIONS_FILE = 'conversations.json';
const conversationsSchema = z.record(z.string(), userInput.conversationSchema);
type Conversations = Record<string, Conversation>;

/** Every file of a task, by its path from the root. Null is one that it should not have. */
export function filesOf(
  task: Task,
  conversations: Conversations,
  lastRun: userInput.LastRun,
): Record<string, string | null> {
  const files = {
    'discriminator.md': discriminatorFile(task),
    'arbiter.md': arbiterFile(task),
    'tasks.md': task.checklist,
    'apply-log.md': task.applyLog && applyLogFile(task, task.applyLog),
    [CONVERSATIONS_FILE]: JSON.stringify(conversations, null, 2),
    [LAST_RUN_FILE]: userInput.lastRunFile(lastRun),
    // Last, so that its status never runs ahead of the other files.
    [GENERATOR_FILE]: generatorFile(task),
  };
  return Object.fromEntries(
    Object.entries(files).map(([name, text]) => [
      `${RECORDS}/${task.slug}/${name}`,
      text && `${text.trimEnd()}\n`,
    ]),
  );
}

export function folderOf(root: string, ...names: string[]): string {
  return join(root, RECORDS, ...names);
}

/** The slugs of the tasks that are not archived. */
export function slugsIn(root: string): string[] {
  return foldersIn(folderOf(root)).filter((name) => name !== ARCHIVE);
}

export function foldersIn(parent: string): string[] {
  const isFolder = (path: string): boolean =>
    statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
  if (!isFolder(parent)) return [];
  return readdirSync(parent)
    .filter((name) => !name.startsWith('.') && isFolder(join(parent, name)))
    .sort();
}

/** Throws `UsageError`. Only `generator.md` must be there. */
export function readTask(folder: string, slug: string): Task {
  const path = join(folder, GENERATOR_FILE);
  const generator = readIfPresent(path);
  if (generator === null) throw new UsageError(`${path} is missing. Restore it, or remove its folder.`);
  const applyLog = readIfPresent(join(folder, 'apply-log.md'));
  return {
    slug,
    design: parseGeneratorFile(generator, path),
    knowledge: parseDiscriminatorFile(readIfPresent(join(folder, 'discriminator.md')) ?? ''),
    arbiterLog: parseArbiterFile(readIfPresent(join(folder, 'arbiter.md')) ?? ''),
    checklist: readIfPresent(join(folder, 'tasks.md')),
    applyLog: applyLog === null ? null : parseApplyLog(applyLog),
  };
}

/** For listings, where one damaged task must not hide the others. */
export function inspectTask(folder: string, slug: string): { task: Task } | { task: null; damage: string } {
  try {
    return { task: readTask(folder, slug) };
  } catch (error) {
    if (error instanceof UsageError) return { task: null, damage: error.message };
    throw error;
  }
}

/** Conversations that cannot be read count as lost, and the roles recover from the other files. */
export function readConversations(folder: string): Conversations {
  try {
    return conversationsSchema.parse(JSON.parse(userInput.readTextFile(join(folder, CONVERSATIONS_FILE))));
  } catch {
    return {};
  }
}

export function lastRunIn(folder: string): userInput.LastRun | null {
  return userInput.readLastRun(join(folder, LAST_RUN_FILE));
}

function readIfPresent(path: string): string | null {
  try {
    return existsSync(path) ? userInput.readTextFile(path) : null;
  } catch (error) {
    if (error instanceof UsageError) throw error;
    if (error instanceof userInput.TooLargeError)
      throw new UsageError(`${path} ${error.message}. Shorten it.`);
    throw new UsageError(`${path} cannot be read (${prose.errorMessage(error)}). Check its permissions.`);
  }
}
