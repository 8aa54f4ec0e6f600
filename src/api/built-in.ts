import bestOf from '../../protocols/best-of/index.ts';
import queue from '../../protocols/queue/index.ts';
import review from '../../protocols/review/index.ts';
import triad from '../../protocols/triad/index.ts';
import tribunal from '../../protocols/tribunal/index.ts';
import trident from '../../protocols/trident/index.ts';
import triforge from '../../protocols/triforge/index.ts';
import trio from '../../protocols/trio/index.ts';
import type { Protocol } from './protocol.ts';

/** The protocols that come with Enbanc. The first is the default. */
export const builtIns = [tribunal, trident, trio, triad, triforge, review, queue, bestOf] as unknown as [
  Protocol,
  ...Protocol[],
];

export function builtInNamed(name: string): Protocol | undefined {
  return builtIns.find((protocol) => protocol.name === name);
}
