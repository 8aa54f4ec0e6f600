import picomatch from 'picomatch';
import { STEERING_NAMES } from '../../runners/agents/project-files.ts';

/** Whether agents read their instructions or settings from this path. Some file systems ignore letter case. */
export const steersAgents: (path: string) => boolean = picomatch(
  STEERING_NAMES.flatMap((name) => [`**/${name}`, `**/${name}/**`]),
  { dot: true, flags: 'is' },
);
