import { triad } from '../../protocols/triad/index.ts';
import { tribunal } from '../../protocols/tribunal/index.ts';
import { trident } from '../../protocols/trident/index.ts';
import { triforge } from '../../protocols/triforge/index.ts';
import { trio } from '../../protocols/trio/index.ts';
import { UsageError } from '../base/errors.ts';
import { suggestion } from '../base/suggestion.ts';
import type { Protocol } from '../engine/protocol.ts';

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
