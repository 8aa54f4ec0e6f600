import { z } from 'enbanc';

const CORE = ['correctness', 'safety', 'testability', 'minimality', 'conventions'] as const;
const VISUAL = ['visual_quality', 'creative_impact'] as const;

const dimensionSchema = z.enum([...CORE, ...VISUAL]);
export type Dimension = z.infer<typeof dimensionSchema>;

export const scoresSchema = z.partialRecord(dimensionSchema, z.number());
export type Scores = z.infer<typeof scoresSchema>;

/** What every applicable dimension must reach, out of 10. */
export const PASS_MARK = 9;

export const DIMENSIONS: Record<Dimension, { name: string; measures: string }> = {
  correctness: {
    name: 'Correctness',
    measures: 'right in every scenario, at boundaries and between components; no input crashes it',
  },
  safety: {
    name: 'Safety',
    measures: 'stays backward compatible, checks its inputs, handles null and fails safely',
  },
  testability: {
    name: 'Testability',
    measures: 'tests exist, run and reach the edge cases',
  },
  minimality: {
    name: 'Minimality',
    measures: 'the smallest change that does the job, with no surplus code or patterns',
  },
  conventions: {
    name: 'Conventions',
    measures: 'fits how the codebase already does things',
  },
  visual_quality: {
    name: 'Visual Quality',
    measures: 'finish, motion, palette, typography, hierarchy and responsiveness; unfinished is under 9',
  },
  creative_impact: {
    name: 'Creative Impact',
    measures: 'originality and evident design intent; bland or template-like is under 9',
  },
};

export function applicable(visual: boolean): Dimension[] {
  return visual ? [...CORE, ...VISUAL] : [...CORE];
}

/** The dimensions that have a score, in their usual order. */
export function scored(scores: Scores): { dimension: Dimension; name: string; score: number }[] {
  return dimensionSchema.options.flatMap((dimension) => {
    const score = scores[dimension];
    return score === undefined ? [] : { dimension, name: DIMENSIONS[dimension].name, score };
  });
}

/** Reads a key or a full name, however it is capitalised or marked up. */
export function dimensionNamed(written: string): Dimension | undefined {
  const words = written.toLowerCase().match(/[a-z]+/g) ?? [];
  return dimensionSchema.safeParse(words.join('_')).data;
}
