import { existsSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { reapLeftovers } from '../../runners/processes/reap.ts';
import type { Lock } from './lock.ts';
import { RunRecords } from './records.ts';

/** Ends the agents and checks that a killed host left running: this run's, and the last in its checkout. */
export async function reapRun(records: RunRecords, checkout: Lock | null): Promise<void> {
  const others = checkout?.inheritedFrom
    ? [new RunRecords(join(dirname(records.folder), checkout.inheritedFrom))]
    : [];
  const folders = [records, ...others]
    .flatMap(({ turns, commands }) => [turns, commands])
    .filter((parent) => existsSync(parent))
    .flatMap((parent) => readdirSync(parent).map((name) => join(parent, name)));
  await Promise.all([...new Set(folders)].map(reapLeftovers));
}
