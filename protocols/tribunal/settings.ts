import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import { parseInput } from '../../src/base/parse-input.ts';
import { placeOf } from '../../src/base/toml-line.ts';
import { empanel, type Judge, type RoleTables } from './jury.ts';
import {
  BUILT_IN_RUBRIC,
  DEFAULT_DISSENT_THRESHOLD,
  DEFAULT_TERMS,
  fractionSchema,
  rubricSchema,
  type Terms,
  termsSchema,
} from './rubric.ts';
import { chooseRubric, readRubricFiles, rubricListSchema } from './rubric-sources.ts';

export const settingsSchema = z.object({
  rubric: rubricSchema,
  dissentThreshold: fractionSchema,
  /** Reviewers do not get the actor's own account of a change. */
  blind: z.boolean(),
  /** Records also go where the original plugin's tools read them. */
  onlooker: z.boolean(),
});
export type Settings = z.infer<typeof settingsSchema>;

const tableSchema = z.strictObject({
  ...termsSchema.partial().shape,
  dissent_threshold: fractionSchema.default(DEFAULT_DISSENT_THRESHOLD),
  rubric: z.string().default(BUILT_IN_RUBRIC.id),
  rubrics: rubricListSchema.default([]),
  blind: z.boolean().default(false),
  onlooker: z.boolean().default(false),
});

export interface SettingsInput {
  /** The `[tribunal]` table, less its `roles`. */
  table: unknown;
  /** The file or files that the table came from. */
  tableSource: string;
  flags: { rubric?: string; maxIterations?: number };
  root: string;
  home: string;
  roles: RoleTables;
}

export interface LoadedSettings {
  settings: Settings;
  jury: Judge[];
  warnings: string[];
}

/** A flag beats the chosen rubric, which beats `[tribunal]`, which beats the defaults. */
export function loadSettings({
  table,
  tableSource,
  flags,
  root,
  home,
  roles,
}: SettingsInput): LoadedSettings {
  const keys = parseInput(tableSchema, table ?? {}, tableSource, ['tribunal']);
  const keyPlace = (key: string): string => `${placeOf(tableSource, ['tribunal', key])}: tribunal.${key}`;
  const sources = [
    ...readRubricFiles(home, root),
    { where: tableSource, rubrics: keys.rubrics, shared: false },
  ];
  const askedBy = flags.rubric === undefined ? keyPlace('rubric') : '--rubric';
  const chosen = chooseRubric(flags.rubric ?? keys.rubric, askedBy, sources);

  const tableTerms = termsSchema.partial().parse(keys);
  const rubric = { ...DEFAULT_TERMS, ...tableTerms, ...chosen.rubric, ...flagTerms(flags) };
  const juryWhere = chosen.rubric.judge_types ? `${chosen.where}: judge_types` : keyPlace('judge_types');
  const panel = empanel(rubric.judge_types, roles, juryWhere);

  const overridden = overriddenKeys(tableTerms, chosen.rubric).map(
    (key) => `${keyPlace(key)} has no effect, because rubric "${rubric.id}" sets its own.`,
  );
  return {
    settings: {
      rubric,
      dissentThreshold: keys.dissent_threshold,
      blind: keys.blind,
      onlooker: keys.onlooker,
    },
    jury: panel.jury,
    warnings: [...chosen.warnings, ...overridden, ...panel.warnings],
  };
}

function flagTerms({ maxIterations }: SettingsInput['flags']): Partial<Terms> {
  if (maxIterations === undefined) return {};
  return { max_iterations: parseInput(termsSchema.shape.max_iterations, maxIterations, '--max-iterations') };
}

function overriddenKeys(table: Partial<Terms>, rubric: Partial<Terms>): string[] {
  return termsSchema
    .keyof()
    .options.filter((key) => key in table && key in rubric && !isDeepStrictEqual(table[key], rubric[key]));
}
