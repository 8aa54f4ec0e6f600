import { isDeepStrictEqual } from 'node:util';
import { type Project, userInput, z } from 'enbanc';
import { empanel, type Judge } from './jury.ts';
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

/** The `[tribunal]` table. */
export const optionsSchema = z.strictObject({
  ...termsSchema.partial().shape,
  dissent_threshold: fractionSchema.default(DEFAULT_DISSENT_THRESHOLD),
  rubric: z
    .string()
    .default(BUILT_IN_RUBRIC.id)
    .meta({ description: 'what the judges score', valueName: 'id' }),
  rubrics: rubricListSchema.default([]),
  blind: z.boolean().default(false),
  onlooker: z.boolean().default(false),
});

export interface LoadedSettings {
  settings: Settings;
  jury: Judge[];
  /** What the list of judges calls each. */
  names: string[];
  warnings: string[];
}

/** A flag beats the chosen rubric, which beats `[tribunal]`, which beats the defaults. */
export function loadSettings(project: Project<z.output<typeof optionsSchema>>): LoadedSettings {
  const { name, options: keys, configSource, root, home } = project;
  const keyPlace = (key: string): string => `${userInput.placeOf(configSource, [name, key])}: ${name}.${key}`;
  const sources = [
    ...readRubricFiles(home, root),
    { where: configSource, table: name, rubrics: keys.rubrics, shared: false },
  ];
  const askedBy = project.flagged.includes('rubric') ? '--rubric' : keyPlace('rubric');
  const chosen = chooseRubric(keys.rubric, askedBy, sources);

  const tableTerms = termsSchema.partial().parse(keys);
  const rubric = { ...DEFAULT_TERMS, ...tableTerms, ...chosen.rubric };
  rubric.max_iterations = project.maxIterations ?? rubric.max_iterations;
  const askedJury = project.flagged.includes('judge_types') ? keys.judge_types : undefined;
  rubric.judge_types = askedJury ?? rubric.judge_types;
  const listedAt = chosen.rubric.judge_types ? `${chosen.where}: judge_types` : keyPlace('judge_types');
  const juryWhere = askedJury ? 'The launch screen' : listedAt;
  const panel = empanel(rubric.judge_types, project.roleOptions, juryWhere);

  const overridden = overriddenKeys(tableTerms, chosen.rubric)
    .filter((key) => !project.flagged.includes(key))
    .map((key) => `${keyPlace(key)} has no effect, because rubric "${rubric.id}" sets its own.`);
  return {
    settings: {
      rubric,
      dissentThreshold: keys.dissent_threshold,
      blind: keys.blind,
      onlooker: keys.onlooker,
    },
    jury: panel.jury,
    names: panel.names,
    warnings: [...chosen.warnings, ...overridden, ...panel.warnings],
  };
}

function overriddenKeys(table: Partial<Terms>, rubric: Partial<Terms>): string[] {
  return termsSchema
    .keyof()
    .options.filter((key) => key in table && key in rubric && !isDeepStrictEqual(table[key], rubric[key]));
}
