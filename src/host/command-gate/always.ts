import { createHash } from 'node:crypto';
import { appendFileSync, mkdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import * as z from 'zod';
import { parseJson } from '../../../runners/stream/json.ts';
import { readTextFile } from '../../base/text-file.ts';

const lineSchema = z.object({ command: z.string() });

/** Where a project's "always" answers are kept: outside the checkout, so that no edit of the work adds one. */
export function alwaysFile(home: string, mainCheckout: string): string {
  const hash = createHash('sha256').update(mainCheckout).digest('hex').slice(0, 12);
  return join(home, 'allowed', `${basename(mainCheckout)}-${hash}.jsonl`);
}

/** What cannot be read allows nothing, and is asked about again. */
export function readAlways(path: string): string[] {
  try {
    const lines = readTextFile(path).split('\n');
    return lines.flatMap((line) => lineSchema.safeParse(parseJson(line.trim())).data?.command ?? []);
  } catch {
    return [];
  }
}

/** Appending lets several runs add at once. The first newline ends a line that an editor left open. */
export function addAlways(path: string, commands: string[]): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  appendFileSync(path, `\n${commands.map((command) => JSON.stringify({ command })).join('\n')}\n`);
}
