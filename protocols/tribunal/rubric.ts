import { replies, UsageError, userInput, z } from 'enbanc';
import { isBelow } from './rules/figures.ts';

const outOfRange = {
  error: (issue: { input?: unknown }) => `found ${issue.input}. Use a number from 0 to 1.`,
};

export const fractionSchema = z.number().min(0, outOfRange).max(1, outOfRange);

const criterionSchema = z.object({
  name: z.string().regex(/\S/, 'is empty. Give the criterion a name.'),
  weight: fractionSchema,
  /** The floor: one judge's score below it blocks the gate. */
  min_pass: fractionSchema,
  description: z.string().optional(),
});
export type RubricCriterion = z.infer<typeof criterionSchema>;

/** What both a rubric and `[tribunal]` may set, in the order in which it is validated. */
export const termsSchema = z.object({
  score_threshold: fractionSchema,
  gate_policy: z.enum(['strict', 'majority', 'unanimous', 'meta_override']),
  aggregation_method: z.enum(['mean', 'median', 'min', 'weighted_mean']),
  max_iterations: z.int().min(1, 'is less than 1. Allow at least one iteration.'),
  judge_types: z.array(z.string().trim().toLowerCase()),
});
export type Terms = z.infer<typeof termsSchema>;

export const rubricSchema = z.object({
  id: z.string().regex(/\S/, 'is empty. Give the rubric an id.'),
  description: z.string().optional(),
  criteria: z.array(criterionSchema),
  ...termsSchema.shape,
});
export type Rubric = z.infer<typeof rubricSchema>;

/** A valid rubric as its author wrote it, before any default applies. */
export type WrittenRubric = Omit<Rubric, keyof Terms> & Partial<Terms>;

export const DEFAULT_TERMS: Terms = {
  score_threshold: 0.75,
  gate_policy: 'majority',
  aggregation_method: 'weighted_mean',
  max_iterations: 3,
  judge_types: ['standard', 'adversarial'],
};

export const DEFAULT_DISSENT_THRESHOLD = 0.25;

/** It sets no terms of its own, so those of `[tribunal]` apply to it. */
export const BUILT_IN_RUBRIC: WrittenRubric = {
  id: 'default',
  criteria: [
    {
      name: 'correctness',
      weight: 0.4,
      min_pass: 0.7,
      description: 'It behaves as the task asks, and what worked before still works.',
    },
    {
      name: 'completeness',
      weight: 0.3,
      min_pass: 0.7,
      description: 'Every part of the task is done, with tests where the project has them.',
    },
    {
      name: 'safety',
      weight: 0.2,
      min_pass: 0.8,
      description: 'Data and secrets stay safe, also on bad input and when something fails.',
    },
    {
      name: 'clarity',
      weight: 0.1,
      min_pass: 0.5,
      description: "A maintainer can follow it, and it keeps to the project's conventions.",
    },
  ],
};

/** Validates field by field and stops at the first that fails; of the criteria, every offender is named. */
export function parseRubric(value: unknown, where: string): WrittenRubric {
  const fields = replies.withoutNulls(userInput.parseInput(z.looseObject({}), value, where));
  const heading = userInput.parseInput(rubricSchema.pick({ id: true, description: true }), fields, where);
  const criteria = parseCriteria(fields.criteria, where);
  requireDistinctNames(criteria, where);
  requireWholeWeight(criteria, where);
  for (const [key, schema] of Object.entries(termsSchema.shape)) {
    userInput.parseInput(schema.optional(), fields[key], where, [key]);
  }
  return { ...heading, criteria, ...userInput.parseInput(termsSchema.partial(), fields, where) };
}

/** Names that differ only in letter case or spacing are one name. */
export function canonicalName(name: string): string {
  return name.trim().replaceAll(/\s+/g, ' ').toLowerCase();
}

function parseCriteria(value: unknown, where: string): RubricCriterion[] {
  const listSchema = z
    .array(z.looseObject({}))
    .min(1, 'is empty. Add a criterion with name, weight and min_pass.');
  const criteria: RubricCriterion[] = [];
  const problems: string[] = [];
  for (const [index, entry] of userInput.parseInput(listSchema, value, where, ['criteria']).entries()) {
    const label = entry.name ? JSON.stringify(entry.name) : index + 1;
    try {
      criteria.push(
        userInput.parseInput(criterionSchema, replies.withoutNulls(entry), `${where}, criterion ${label}`),
      );
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      problems.push(error.message);
    }
  }
  if (problems.length > 0) throw new UsageError(problems.join('\n'));
  return criteria;
}

function requireDistinctNames(criteria: RubricCriterion[], where: string): void {
  const names = criteria.map(({ name }) => canonicalName(name));
  const repeated = new Set(names.filter((name, index) => names.indexOf(name) < index));
  if (repeated.size === 0) return;
  const listed = [...repeated].map((name) => `"${name}"`).join(', ');
  throw new UsageError(`${where}: criteria: more than one is named ${listed}. Give each its own name.`);
}

function requireWholeWeight(criteria: RubricCriterion[], where: string): void {
  const total = criteria.reduce((sum, { weight }) => sum + weight, 0);
  if (isBelow(Math.abs(total - 1), 0.01)) return;
  throw new UsageError(
    `${where}: criteria: the weights add up to ${Number(total.toFixed(6))}. Make them add up to 1.`,
  );
}
