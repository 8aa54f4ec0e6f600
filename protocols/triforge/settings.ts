import { type Project, userInput, z } from 'enbanc';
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

const keyword = z.string().trim().toLowerCase();
const modeSchema = keyword.pipe(z.enum(MODES));

const tableSchema = z.strictObject({
  parallel: z
    .int()
    .min(1, 'must be 1 or more.')
    .max(MOST_PARALLEL, `must be ${MOST_PARALLEL} or less.`)
    .default(3),
  convergence: modeSchema.default('standard'),
  lanes: z
    .array(keyword.pipe(z.enum(LANES)))
    .min(1, 'is empty. Name a lane, or use --quick.')
    .default([...LANES]),
  max_iterations: z.int().min(1, 'must be 1 or more.').default(5),
  require_user_approval: z.boolean().optional(),
  builder_env: z.array(z.string().trim()).default([]),
});

export interface LoadedSettings extends Pick<Roster, 'roleDefaults' | 'warnings'> {
  settings: Settings;
  maxIterations: number;
}

/** A flag beats `[triforge]`, which beats the roster. */
export function loadSettings(input: Project): LoadedSettings {
  const { flags, root, subfolder } = input;
  const keys = userInput.parseInput(tableSchema, input.table, input.tableSource, ['triforge']);
  const roster = loadRoster(root, input.installed);
  const { folder, obstacle } = chooseFolder(root);
  return {
    settings: {
      quick: flags.quick ?? false,
      mode: userInput.parseInput(modeSchema, flags.convergence ?? keys.convergence, '--convergence'),
      parallel: keys.parallel,
      lanes: [...new Set(keys.lanes)],
      builderEnv: keys.builder_env,
      requiresApproval: keys.require_user_approval ?? roster.requiresApproval,
      promotes: !flags.worktree,
      folder,
      subfolder,
    },
    maxIterations: flags.maxIterations ?? keys.max_iterations,
    roleDefaults: roster.roleDefaults,
    warnings: [
      ...roster.warnings,
      ...(obstacle
        ? [`${obstacle} is yours, so the sprint’s files go to ${folder}/ and not to ${USUAL_FOLDER}/.`]
        : []),
      ...(flags.rubric ? ['--rubric has no effect: Triforge counts findings, and gives no scores.'] : []),
    ],
  };
}
