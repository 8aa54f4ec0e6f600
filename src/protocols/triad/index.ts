import type { Protocol } from '../../engine/protocol.ts';
import { UsageError } from '../../engine/usage-error.ts';

export const triad: Protocol = { name: 'triad', configure: unbuilt, play: unbuilt, demoSettings: {} };

function unbuilt(): never {
  throw new UsageError('The protocol triad is not built yet. Choose another.');
}
