import { openCockpit } from '../../../ui/cockpit/open.tsx';
import { showLocally } from '../../../ui/terminal/local.ts';
import { hasTerminal } from '../../../ui/terminal/tty.ts';
import { UsageError } from '../../base/errors.ts';
import { Playback } from '../../host/replay/playback.ts';
import { runToRead, type TargetFlags } from './target.ts';

export async function replay(
  argument: string | undefined,
  flags: TargetFlags & { speed?: number; paused?: boolean },
): Promise<number> {
  const records = runToRead(argument, flags);
  if (!hasTerminal()) {
    throw new UsageError('`replay` needs a terminal. Use `enbanc logs`, with --role for what a pane showed.');
  }
  const playback = new Playback(records);
  playback.setSpeed(flags.speed ?? 1);
  // What became of a queue's tasks is what its reader wants first.
  const isAtEnd = playback.state.plan.tasks !== undefined && flags.speed === undefined;
  if (isAtEnd) playback.seek(playback.lengthMs);
  else if (!flags.paused) playback.toggle();
  await showLocally((terminal) => openCockpit(terminal, playback, records, playback)).finally(() =>
    playback.pause(),
  );
  return 0;
}
