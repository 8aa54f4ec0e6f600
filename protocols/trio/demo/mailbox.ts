import { execFileSync } from 'node:child_process';
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { show } from 'enbanc/demo';
import * as z from 'zod';

export const SOURCE_FILE = 'src/duration.js';
export const TEST_FILE = 'test/duration.test.js';
export const SLICE = 'parse-duration';

const environmentSchema = z.object({
  TRIO_MAILBOX: z.string(),
  TRIO_ITERATION: z.string(),
  TRIO_ATTEMPT: z.string().optional(),
  TRIO_SHA: z.string().optional(),
});
export const given = environmentSchema.parse(process.env);

export function read(name: string): string {
  return readFileSync(join(given.TRIO_MAILBOX, name), 'utf8');
}

export async function write(name: string, text: string): Promise<void> {
  await show('action', `Write ${name}`);
  writeFileSync(join(given.TRIO_MAILBOX, name), `${text.trim()}\n`);
}

export function log(role: string, text: string): void {
  appendFileSync(join(given.TRIO_MAILBOX, 'LOG.md'), `- iter ${given.TRIO_ITERATION} | ${role} | ${text}\n`);
}

/** The user's identity, hooks and signing have no business in the sample. */
export function git(...args: string[]): string {
  const identity = ['-c', 'user.name=Enbanc', '-c', 'user.email=demo@enbanc.invalid'];
  const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1' };
  return execFileSync('git', [...identity, ...args], { encoding: 'utf8', env }).trim();
}

export async function commit(subject: string, ...paths: string[]): Promise<void> {
  if (git('status', '--porcelain', '--', ...paths) === '') return;
  await show('command', `git commit -m "${subject}"`);
  git('add', '--', ...paths);
  git('commit', '--quiet', '--message', subject, '--', ...paths);
}
