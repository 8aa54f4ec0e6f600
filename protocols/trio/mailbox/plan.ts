import { z } from 'enbanc';
import { keyword, readBlock } from './block.ts';
import type { Problem } from './problem.ts';

const ID_ADVICE = 'Use lower-case words joined by hyphens, such as rate-limit.';
export const sliceIdSchema = z.string({ error: ID_ADVICE }).regex(/^[a-z0-9]+(?:-[a-z0-9]+)*$/, ID_ADVICE);

const listSchema = z
  .preprocess(
    (value) => (value === '' ? [] : value),
    z.array(z.string(), { error: 'Write a list, such as [a, "b"].' }),
  )
  .default([]);

const sliceSchema = z.object({
  id: sliceIdSchema,
  writes: listSchema,
  reads: listSchema,
  repo: z.string({ error: 'Name one folder.' }).min(1, 'Name one folder.').default('.'),
  gate: keyword(['true', 'false'])
    .transform((word) => word === 'true')
    .default(false),
  status: keyword(['planned', 'in_progress', 'complete']).default('in_progress'),
  iteration: z
    .string({ error: 'Use a whole number.' })
    .regex(/^\d{1,9}$/, 'Use a whole number.')
    .transform(Number)
    .nullable()
    .default(null),
  accepts: listSchema,
});
export type Slice = z.output<typeof sliceSchema>;

export interface Plan {
  /** Null when the block is missing or malformed. */
  slices: Slice[] | null;
  /** Empty when the block is only missing. */
  problems: Problem[];
}

const NO_SLICES: Problem = {
  file: 'PLAN.md',
  line: null,
  message: 'there is no slices block. Add a ```yaml fence that starts with "slices:".',
};

export function parsePlan(text: string): Plan {
  const block = readBlock(text, { file: 'PLAN.md', key: 'slices', schema: sliceSchema });
  if (!block) return { slices: null, problems: [] };
  const slices: Slice[] = [];
  const { problems } = block;
  for (const { value, line } of block.entries) {
    if (value && slices.some(({ id }) => id === value.id)) {
      problems.push({ file: 'PLAN.md', line, message: `two slices are called ${value.id}. Rename one.` });
    }
    if (value) slices.push(value);
  }
  return { slices: problems.length === 0 ? slices : null, problems };
}

/** Why a plan has no slices to go by. */
export function planFaults({ slices, problems }: Plan): Problem[] {
  return slices === null && problems.length === 0 ? [NO_SLICES] : problems;
}

/** What the lead recommends in place of more work, if anything. */
export function recommendationIn(plan: string): string | null {
  return /^[#* ]*Recommendation:[* ]*(SHIP|BLOCKED)/im.exec(plan)?.[1]?.toUpperCase() ?? null;
}

/** BUILDER_TASK.md: whether a builder is wanted. Null when its first line does not say. */
export function parseDelegation(text: string): boolean | null {
  const word = /^[#*\s]*DELEGATE\s*:[*\s]*(YES|NO)\b/i.exec(text)?.[1];
  return word ? word.toUpperCase() === 'YES' : null;
}
