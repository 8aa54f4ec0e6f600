import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { writeWhole } from '../../base/write-whole.ts';
import type { Site } from './site.ts';

const holdingSchema = z.object({
  path: z.string(),
  /** That of the original it was copied from; null when the setup made it. */
  version: z.string().nullable(),
  /** Null for build output, which is meant to change. */
  inventory: z.array(z.tuple([z.string(), z.string()])).nullable(),
});
export type Holding = z.infer<typeof holdingSchema>;

const ledgerSchema = z.object({
  holdings: z.array(holdingSchema),
  /** The version of the lockfiles for which the setup last ran to its end. */
  setUpFor: z.string().nullable(),
});

/** What a copy holds besides the snapshot. Only finished work is entered, so a kill leaves nothing trusted. */
export type Ledger = z.infer<typeof ledgerSchema>;

export async function readLedger(site: Site): Promise<Ledger> {
  try {
    return ledgerSchema.parse(JSON.parse(await readFile(ledgerFile(site), 'utf8')));
  } catch {
    return { holdings: [], setUpFor: null };
  }
}

export function writeLedger(site: Site, ledger: Ledger): void {
  writeWhole(ledgerFile(site), JSON.stringify(ledger));
}

function ledgerFile({ state }: Site): string {
  return join(state, 'ledger.json');
}
