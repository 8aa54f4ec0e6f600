import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { writeWhole } from '../../src/base/write-whole.ts';

const recordSchema = z.object({
  /** The name of an environment variable that only this family has. */
  marker: z.string().regex(/^ENBANC_FAMILY_[0-9A-F]{24}$/),
  root: z.object({ pid: z.number(), started: z.string(), birthOrder: z.number() }).nullable(),
});

/** Enough to find a family of processes after the host that started it has died. */
export type FamilyRecord = z.infer<typeof recordSchema>;

const FILE_NAME = 'processes.json';

/** Null when there is no record, or none that can be trusted. */
export function readRecord(folder: string): FamilyRecord | null {
  try {
    return recordSchema.parse(JSON.parse(readFileSync(join(folder, FILE_NAME), 'utf8')));
  } catch {
    return null;
  }
}

export function writeRecord(folder: string, record: FamilyRecord): void {
  writeWhole(join(folder, FILE_NAME), JSON.stringify(record));
}

export function removeRecord(folder: string): void {
  try {
    rmSync(join(folder, FILE_NAME));
  } catch {
    // A record that stays only costs the next reaper a look at the process table.
  }
}
