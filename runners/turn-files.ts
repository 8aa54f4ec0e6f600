import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import type { TurnRequest } from './contract.ts';
import { GATE_IS_LIVE } from './gate/client.ts';
import { ADVICE_FOLDER, HOOK_LOG } from './hooks/script.ts';

export interface TurnFiles {
  brief: string;
  /** Null when the result is not JSON. */
  schema: string | null;
  result: string;
  /** Where a command may say what its turn cost. */
  usage: string;
  /** What a streaming agent printed. */
  stream: string;
  /** It grows whenever the agent compacts its context. */
  compactions: string;
  /** Adds a file, and returns its path. */
  write(name: string, text: string): string;
}

/** Makes a turn's folder, with all that its agent is to read. The paths are absolute. */
export function createTurnFiles({ folder, brief, attachments = {}, schema }: TurnRequest): TurnFiles {
  const files = {
    brief: resolve(folder, 'brief.md'),
    schema: schema && resolve(folder, 'schema.json'),
    result: resolve(folder, 'result'),
    usage: resolve(folder, 'usage.json'),
    stream: resolve(folder, 'stream.jsonl'),
    compactions: resolve(folder, 'compactions'),
    write(name: string, text: string): string {
      writeFileSync(resolve(folder, name), text);
      return resolve(folder, name);
    },
  };
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  // Should the folder have been used before, what was said then must not pass for this turn's.
  for (const name of [files.result, files.usage, files.compactions, HOOK_LOG, ADVICE_FOLDER, GATE_IS_LIVE]) {
    rmSync(resolve(folder, name), { force: true, recursive: true });
  }
  writeFileSync(files.brief, brief);
  for (const [name, text] of Object.entries(attachments)) files.write(name, text);
  if (files.schema) writeFileSync(files.schema, `${JSON.stringify(schema, null, 2)}\n`);
  return files;
}
