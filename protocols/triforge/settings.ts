import { type Project, z } from 'enbanc';
import { chooseFolder, USUAL_FOLDER } from './ops/folder.ts';
import { loadRoster, type Roster } from './roster.ts';
import { LANES, MODES } from './rules/convergence.ts';

const MOST_PARALLEL = 16;

export const settingsSchema = z.object({
  quick: z.boolean(),
  mode: z.enum(MODES),
  parallel: z.int(),
  lanes: z.array(z.enum(LANES)),
  /** Variables that builders get beside the usual few. */
  builderEnv: z.array(z.string()),
  requiresApproval: z.boolean(),
  /** With `--worktree` the user's branches are left alone. */
  promotes: z.boolean(),
  /** Where the supervisor keeps its files. */
  folder: z.string(),
  subfolder: z.string(),
});
export type Settings = z.infer<typeof settingsSchema>;

/** The `[triforge]` table. */
export const optionsSchema = z.strictObject({
  quick: z
    .boolean()
    .default(false)
    .describe('skip the analysis, plan check and review lanes, for a small change'),
  parallel: z
    .int()
    .min(1, 'must be 1 or more.')
    .max(MOST_PARALLEL, `must be ${MOST_PARALLEL} or less.`)
    .default(3),
  convergence: z
    .enum(MODES)
    .default('standard')
    .meta({ description: 'which findings must be gone', valueName: 'mode' }),
  lanes: z
    .array(z.enum(LANES))
    .min(1, 'is empty. Name a lane, or use --quick.')
    .default([...LANES]),
  max_iterations: z.int().min(1, 'must be 1 or more.').default(5),
  require_user_approval: z.boolean().optional(),
  builder_env: z.array(z.string().trim()).default([]),
});

/** `[triforge]` beats the roster. */
export function loadSettings({
  options,
  root,
  subfolder,
  installed,
  inWorktree,
}: Project<z.output<typeof optionsSchema>>): Pick<Roster, 'roleDefaults' | 'warnings'> & {
  settings: Settings;
} {
  const { roleDefaults, requiresApproval, warnings } = loadRoster(root, installed);
  const { folder, obstacle } = chooseFolder(root);
  const moved = `${obstacle} is yours, so the sprint’s files go to ${folder}/ and not to ${USUAL_FOLDER}/.`;
  return {
    settings: {
      quick: options.quick,
      mode: options.convergence,
      parallel: options.parallel,
      lanes: [...new Set(options.lanes)],
      builderEnv: options.builder_env,
      requiresApproval: options.require_user_approval ?? requiresApproval,
      promotes: !inWorktree,
      folder,
      subfolder,
    },
    roleDefaults,
    warnings: obstacle ? [...warnings, moved] : warnings,
  };
}
