import { existsSync, realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, join, resolve, sep } from 'node:path';
import type { ToolCallUpdate } from '@agentclientprotocol/sdk';
import * as z from 'zod';
import type { GateHook } from '../../adapter.ts';
import type { ClientJob } from '../messages.ts';
import { commandOf } from '../tool-call.ts';

const folderSchema = z
  .object({ cwd: z.string(), workdir: z.string(), dir_path: z.string() })
  .partial()
  .catch({});

/** Why the role may not make a call that its agent asks about, or null when it may. */
export async function refusalOf(
  call: ToolCallUpdate,
  { grant, gate, briefFolder }: ClientJob,
): Promise<string | null> {
  const kind = call.kind ?? 'other';
  const command = commandOf(call);
  if (grant === 'read' && !['read', 'search', 'think'].includes(kind)) return 'this role only reads';
  if (command !== null) return gate && askGate(gate, command, call.rawInput);
  if (grant === 'full' || kind === 'think') return null;

  const paths = pathsOf(call);
  if (kind === 'read' || kind === 'search') {
    return areWithin(paths, [process.cwd(), ...(briefFolder ? [briefFolder] : [])])
      ? null
      : 'it is outside the role’s folder';
  }
  if (!['edit', 'delete', 'move'].includes(kind)) return 'it needs --allow-full-access';
  return paths.length > 0 && areWithin(paths, [process.cwd()])
    ? null
    : 'it is not known to be in the role’s folder';
}

async function askGate(
  { client, socket }: GateHook,
  command: string,
  rawInput: unknown,
): Promise<string | null> {
  if (command.trim() === '') return 'the agent did not say which command it would run';
  const { cwd, workdir, dir_path } = folderSchema.parse(rawInput);
  const input = { cwd: process.cwd(), tool_input: { command, dir_path: cwd ?? workdir ?? dir_path } };
  try {
    return JSON.parse(await createRequire(client)(client).ask(socket, input)).refusal;
  } catch (error) {
    return (error as Error).message;
  }
}

function pathsOf({ locations, content }: ToolCallUpdate): string[] {
  return [...(locations ?? []), ...(content ?? []).filter((part) => part.type === 'diff')].map(
    ({ path }) => path,
  );
}

function areWithin(paths: string[], folders: string[]): boolean {
  return paths.every((path) =>
    folders.some((folder) => (realPath(resolve(path)) + sep).startsWith(realPath(folder) + sep)),
  );
}

/** Follows links as far as the path exists. */
function realPath(path: string): string {
  return existsSync(path) ? realpathSync(path) : join(realPath(dirname(path)), basename(path));
}
