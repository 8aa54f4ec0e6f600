import { join, resolve } from 'node:path';
import { defineVerb, prompts, userInput, z } from 'enbanc';
import skillTemplate from './prompts/skill.md';
import { optionsSchema, portSchema } from './settings.ts';

/** The published skill is called `triad`, and a user may have both. */
const NAME = 'enbanc-triad';

export const skill = defineVerb({
  summary: 'write a skill that lets an agent in another terminal play an external role',
  flags: z.object({
    dir: z
      .string()
      .min(1, 'is empty. Name a folder.')
      .optional()
      .describe(`the folder of skills to write it in (default: ${userInput.SKILLS_FOLDER} in the repository)`)
      .meta({ valueName: 'folder' }),
    port: portSchema.optional().describe('the port to use, in place of the configured one'),
    force: z.boolean().optional().describe('replace an existing skill that differs'),
    json: z.boolean().optional().describe('print JSON'),
  }),
  async run({ flags, root, options, requireOperator, print, printJson }) {
    requireOperator();
    const port = flags.port ?? optionsSchema.parse(await options()).port;
    const path = resolve(flags.dir ?? join(await root(), userInput.SKILLS_FOLDER), NAME, 'SKILL.md');
    const view = { name: NAME, url: `http://127.0.0.1:${port}` };
    const change = userInput.saveSkill(path, prompts.fill(skillTemplate, view), flags.force ?? false);

    const next = [
      'If it is in the repository, commit it, since a run asks about uncommitted files.',
      'Start a run: enbanc run --protocol triad --agent reviewer=external "your task"',
      `In another terminal, start an agent in the project and tell it: Follow ${path} as the reviewer.`,
    ];
    if (flags.json) printJson({ v: 1, path, name: NAME, port, change, next });
    else {
      const done = {
        created: `Wrote ${path}`,
        replaced: `Replaced ${path}`,
        unchanged: `${path} is up to date`,
      };
      const steps = next.map((step, index) => `  ${index + 1}. ${step}`);
      print(
        [`${done[change]}, for port ${port}. Next:`, ...steps, 'The same goes for the worker.'].join('\n'),
      );
    }
    return 0;
  },
});
