import type { Protocol } from '../../engine/protocol.ts';
import { UsageError } from '../../engine/usage-error.ts';

export const triforge: Protocol = { name: 'triforge', configure: unbuilt, play: unbuilt, demoSettings: {} };

function unbuilt(): never {
  throw new UsageError('The protocol triforge is not built yet. Choose another.');
}
