import { errorMessage } from '../../src/base/errors.ts';
import { Queue } from '../../src/base/queue.ts';
import type { Command } from '../../src/engine/controls/command.ts';
import type { RunState } from '../../src/engine/state/state.ts';
import { getLiveRun, getRun } from './run.ts';
import { refuse, say } from './toast.ts';

const toggles = new Queue();

/** Gives a command and shows what came of it. Resolves to whether it was taken. */
export async function send(command: Command): Promise<boolean> {
  try {
    say(await getLiveRun().command(command));
    return true;
  } catch (error) {
    refuse(errorMessage(error));
    return false;
  }
}

/** For a key whose command depends on the run's state: it is chosen once the last such key has taken effect. */
export function toggle(choose: (run: RunState) => Command): void {
  toggles.run(() => send(choose(getRun())));
}
