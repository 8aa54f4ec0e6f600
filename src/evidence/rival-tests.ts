import type { Checkout } from '../workspace/snapshots/checkout.ts';
import { traceChecksIn } from './tampering/reach.ts';
import { splitChange } from './test-side/split-change.ts';

/** One piece of work with the test side of another that has the same base. Null where that other has changed no test. */
export async function withTestsOfRival(
  checkout: Checkout,
  base: string,
  tested: string,
  rival: string,
  { checks, subfolder }: { checks: string[]; subfolder: string },
): Promise<string | null> {
  const options = { reach: await traceChecksIn(checkout, base, checks, subfolder), isExempt: () => false };
  const { testSide } = await splitChange(checkout, base, rival, options);
  if (testSide.every(({ kind }) => kind === 'settings')) return null;
  return (await splitChange(checkout, tested, rival, options)).withNewTests();
}
