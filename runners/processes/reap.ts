import { removeLinkedHome } from '../agents/linked-home.ts';
import { ProcessFamily } from './family.ts';
import { readRecord } from './record.ts';

/** Ends what a killed host left of the turn or shell line recorded in `folder`. */
export async function reapLeftovers(folder: string): Promise<void> {
  const record = readRecord(folder);
  if (record) await new ProcessFamily(folder, record).end();
  removeLinkedHome(folder);
}
