import type { Protocol } from '../engine/protocol.ts';
import { suggestion } from '../engine/suggestion.ts';
import { UsageError } from '../engine/usage-error.ts';
import { triad } from './triad/index.ts';
import { tribunal } from './tribunal/index.ts';
import { trident } from './trident/index.ts';
import { triforge } from './triforge/index.ts';
import { trio } from './trio/index.ts';

export const protocols: Protocol[] = [tribunal, trident, trio, triad, triforge];

export function protocolNamed(name = tribunal.name): Protocol {
  const protocol = protocols.find((known) => known.name === name.trim().toLowerCase());
  if (protocol) return protocol;
  const names = protocols.map((known) => known.name);
  throw new UsageError(`There is no protocol "${name}". ${suggestion(name, names)}`);
}
