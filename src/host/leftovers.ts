import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { reapLeftovers } from '../../runners/processes/reap.ts';
import type { RunRecords } from './records.ts';

/** Ends the agents and checks that a killed host left running. */
export async function reapRun({ turns, commands }: RunRecords): Promise<void> {
  const folders = [turns, commands]
    .filter((parent) => existsSync(parent))
    .flatMap((parent) => readdirSync(parent).map((name) => join(parent, name)));
  await Promise.all(folders.map(reapLeftovers));
}
