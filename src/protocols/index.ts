import type { Protocol } from '../engine/protocol.ts';
import { suggestion } from '../engine/suggestion.ts';
import { UsageError } from '../engine/usage-error.ts';
import { triad } from './triad/index.ts';
import { tribunal } from './tribunal/index.ts';
import { trident } from './trident/index.ts';
import { triforge } from './triforge/index.ts';
import { trio } from './trio/index.ts';

/** Each with a line for someone who has to choose. */
const LIST: [Protocol, string][] = [
  [tribunal, 'one author, a jury that scores, and a meta-judge'],
  [trident, 'design, then code, each before a critic and an arbiter'],
  [trio, 'plan, build and evaluate in committed slices, toward a goal'],
  [triad, 'a worker and a reviewer, with you between the cycles'],
  [triforge, 'a sprint of parallel builders who review each other'],
];

export const protocols = LIST.map(([protocol]) => protocol);
export const protocolChoices = LIST.map(([{ name }, summary]) => ({ name, summary }));

export function protocolNamed(name = tribunal.name): Protocol {
  const protocol = protocols.find((known) => known.name === name.trim().toLowerCase());
  if (protocol) return protocol;
  const names = protocols.map((known) => known.name);
  throw new UsageError(`There is no protocol "${name}". ${suggestion(name, names)}`);
}
