import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { defineVerb, prompts, prose, UsageError, z } from 'enbanc';
import skillTemplate from './prompts/skill.md';
import { optionsSchema, portSchema } from './settings.ts';

/** The published skill is called `triad`, and a user may have both. */
const NAME = 'enbanc-triad';
const DEFAULT_FOLDER = '.agents/skills';

type Change = 'created' | 'replaced' | 'unchanged';

export const skill = defineVerb({
  summary: 'write a skill with which an agent in another terminal plays an external role',
  flags: z.object({
    dir: z
      .string()
      .min(1, 'is empty. Name a folder.')
      .optional()
      .describe(`the folder of skills to write it in (default: ${DEFAULT_FOLDER} in the repository)`)
      .meta({ valueName: 'folder' }),
    port: portSchema.optional().describe('the port to use, in place of the configured one'),
    force: z.boolean().optional().describe('replace a skill that is there and differs'),
    json: z.boolean().optional().describe('print JSON'),
  }),
  async run({ flags, root, options, requireOperator, print, printJson }) {
    requireOperator();
    const port = flags.port ?? optionsSchema.parse(await options()).port;
    const path = resolve(flags.dir ?? join(await root(), DEFAULT_FOLDER), NAME, 'SKILL.md');
    const view = { name: NAME, url: `http://127.0.0.1:${port}` };
    const change = save(path, prompts.fill(skillTemplate, view), flags.force ?? false);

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

function save(path: string, text: string, mayReplace: boolean): Change {
  try {
    const existing = existsSync(path) ? readFileSync(path, 'utf8') : null;
    if (existing === text) return 'unchanged';
    if (existing !== null && !mayReplace) {
      throw new UsageError(
        `${path} is there already and differs, so nothing was written. Replace it with --force, or choose another folder with --dir.`,
      );
    }
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text, { flag: mayReplace ? 'w' : 'wx' });
    return existing === null ? 'created' : 'replaced';
  } catch (error) {
    if (error instanceof UsageError) throw error;
    throw new UsageError(
      `${path} cannot be written (${prose.errorMessage(error)}). Choose another folder with --dir.`,
    );
  }
}
