import { defineProtocol } from 'enbanc';
import tribunal from '../tribunal/index.ts';
import { settingsSchema } from '../tribunal/settings.ts';
import { play } from './loop.ts';

/** Tribunal's roles, rubric and config, on a change that exists already. */
export default defineProtocol({
  api: 1,
  name: 'review',
  summary: 'a jury pools its findings on a change that exists',
  reviews: true,
  configuredAs: 'tribunal',
  options: tribunal.options,
  roleOptions: tribunal.roleOptions,
  async prepare(project) {
    const {
      roles: { meta: _, ...roles } = {},
      maxRounds,
      ...setup
    } = (await tribunal.prepare?.(project)) ?? {};
    const { rubric } = settingsSchema.parse(setup.settings);
    const mayFix = project.fromVerb?.fix !== undefined;
    return {
      ...setup,
      roles,
      scoring: `rubric "${rubric.id}": threshold ${rubric.score_threshold} for each judge, and one blocker fails it`,
      pipeline: [...(mayFix ? ['actor'] : []), 'checks', 'jury', 'gate'],
      // The review is the first round. The author comes in only where the cap leaves another.
      maxRounds: mayFix ? 1 + (maxRounds ?? 1) : 1,
      notices: [
        mayFix
          ? 'If the review fails, the actor mends your files.'
          : 'Nothing of yours is written. The actor works only if you hand it the findings.',
      ],
    };
  },
  play,
});
