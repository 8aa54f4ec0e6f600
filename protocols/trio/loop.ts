import type { Outcome, Run } from 'enbanc';
import { enter, takeUp } from './entry.ts';
import { lockstep } from './lockstep/loop.ts';
import { openLoop } from './open-loop/loop.ts';

export async function play(run: Run): Promise<Outcome> {
  const loop = await enter(run);
  const start = await takeUp(loop);
  if (typeof start === 'string') return start;
  return loop.settings.mode === 'lockstep' ? lockstep(loop, start) : openLoop(loop, start);
}
