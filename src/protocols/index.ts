import type { Protocol } from '../engine/protocol.ts';
import { suggestion } from '../engine/suggestion.ts';
import { UsageError } from '../engine/usage-error.ts';
import { tribunal } from './tribunal/index.ts';
import { trident } from './trident/index.ts';

export const protocols: Protocol[] = [tribunal, trident];

export function protocolNamed(name = tribunal.name): Protocol {
  const protocol = protocols.find((known) => known.name === name.trim().toLowerCase());
  if (protocol) return protocol;
  const names = protocols.map((known) => known.name);
  throw new UsageError(`There is no protocol "${name}". ${suggestion(name, names)}`);
}
