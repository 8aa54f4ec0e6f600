import type { Protocol } from '../../engine/protocol.ts';
import { UsageError } from '../../engine/usage-error.ts';

export const trio: Protocol = { name: 'trio', configure: unbuilt, play: unbuilt, demoSettings: {} };

function unbuilt(): never {
  throw new UsageError('The protocol trio is not built yet. Choose another.');
}
