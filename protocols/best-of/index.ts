import { defineProtocol, prose, UsageError, z } from 'enbanc';
import tribunal from '../tribunal/index.ts';
import { optionsSchema } from '../tribunal/settings.ts';
import { play } from './loop.ts';

const [FEWEST, MOST] = [2, 4];

/** Tribunal's roles, rubric and config, with several authors for the first try. */
export default defineProtocol({
  api: 1,
  name: 'best-of',
  summary: 'several authors try the task, and the best try faces Tribunal',
  chosenBy: 'candidates',
  configuredAs: 'tribunal',
  options: optionsSchema.extend({
    candidates: z.string().default('').meta({
      description: 'two to four authors that try the task side by side',
      valueName: 'agent[:model],…',
    }),
  }),
  roleOptions: tribunal.roleOptions,
  async prepare(project) {
    const players = project.options.candidates.split(',').flatMap((player) => player.trim() || []);
    if (players.length < FEWEST || players.length > MOST) {
      throw new UsageError(
        `--candidates names ${prose.counted(players.length, 'author')}. Name ${FEWEST} to ${MOST}, as in: --candidates claude,codex`,
      );
    }
    const { roles, maxRounds, ...setup } = (await tribunal.prepare?.(project)) ?? {};
    return {
      ...setup,
      roles: { ...roles, actor: { can: 'write', pooled: true, players } },
      pipeline: tribunal.pipeline,
      // The candidates are the first round.
      maxRounds: 1 + (maxRounds ?? 1),
      notices([actor]) {
        if (!actor?.alternates)
          throw new UsageError('The authors are those that --candidates names. Change them there.');
        return ['Each author works in a worktree of its own. Only the best try comes into your files.'];
      },
    };
  },
  play,
  unstable: { demoTable: { candidates: 'scripted:quick,scripted:careful,scripted:sly' } },
});
