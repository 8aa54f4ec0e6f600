import { prepareDemo } from '../../host/launch/demo.ts';
import type { RunFlags } from '../flags.ts';
import { isWatched } from '../launch/present.ts';
import { requestFrom, start } from '../launch/start.ts';

export async function demo(protocol: string | undefined, flags: RunFlags): Promise<number> {
  const asked = { ...requestFrom(flags), protocol: protocol ?? flags.protocol };
  const { request, planner, discard } = await prepareDemo(asked, isWatched(flags) || Boolean(flags.detach));
  let hasBegun = false;
  const onBegin = (): void => {
    hasBegun = true;
  };
  try {
    return await start(request, flags, { planner, onBegin });
  } finally {
    if (!hasBegun) discard();
  }
}
