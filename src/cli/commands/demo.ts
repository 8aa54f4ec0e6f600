import { discardDemo, planDemo } from '../../host/launch/demo.ts';
import type { RunFlags } from '../flags.ts';
import { isWatched } from '../launch/present.ts';
import { requestFrom, start } from '../launch/start.ts';

export async function demo(protocol: string | undefined, flags: RunFlags): Promise<number> {
  const request = { ...requestFrom(flags), protocol: protocol ?? flags.protocol };
  const plan = await planDemo(request, isWatched(flags) || Boolean(flags.detach));
  return start(plan, flags, { onAbandon: () => discardDemo(plan) });
}
