import { defineProtocol, z } from 'enbanc';
import { play } from './loop.ts';
import { prepare } from './setup.ts';

export default defineProtocol({
  api: 1,
  name: 'queue',
  summary: 'each task of a list gets a run of its own, and a commit if it passes',
  options: z.object({
    parallel: z.int().min(1).max(16).default(1).describe('how many tasks are at work at once'),
  }),
  forwardsFlags: true,
  commits: 'Each task that passes becomes one commit on a new branch. Your checkout is not written.',
  prepare,
  play,
  unstable: { demoTable: { parallel: 2 } },
});
