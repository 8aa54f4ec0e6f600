import { z } from 'enbanc';
import { scoresSchema } from '../rules/dimensions.ts';

export const statusSchema = z.enum(['iterating', 'ready', 'implementing', 'done', 'archived']);
export type Status = z.infer<typeof statusSchema>;

/** A heading and the Markdown under it. Kept as text, so that what a person wrote there survives. */
const sectionSchema = z.object({ title: z.string(), body: z.string() });

const versionSchema = sectionSchema.extend({ number: z.number() });
export type Version = z.infer<typeof versionSchema>;

/** `generator.md`. */
const designSchema = z.object({
  title: z.string(),
  request: z.string(),
  status: statusSchema,
  taskType: z.string(),
  visual: z.boolean(),
  language: z.string(),
  skills: z.array(z.string()),
  models: z.string(),
  rootCause: z.string(),
  /** The Discriminator's scores, for each version that it has reviewed. */
  scoreHistory: z.array(z.object({ version: z.number(), scores: scoresSchema, verdict: z.string() })),
  context: z.string(),
  /** What stands above the first version. */
  historyLead: z.string(),
  versions: z.array(versionSchema),
  /** What a person has added. */
  otherMeta: z.array(z.string()),
  otherSections: z.array(sectionSchema),
});
export type Design = z.infer<typeof designSchema>;

/** `discriminator.md`. Its lists have the newest last. */
const knowledgeSchema = z.object({
  facts: z.array(z.string()),
  patterns: z.array(z.string()),
  assessments: z.array(sectionSchema),
  blindSpots: z.array(z.string()),
  /** What a person has added. */
  otherSections: z.array(sectionSchema),
});
export type Knowledge = z.infer<typeof knowledgeSchema>;

/** `apply-log.md`. */
const applyLogSchema = z.object({
  lead: z.string(),
  /** What happened in each round that has begun. */
  rounds: z.array(z.string()),
});
export type ApplyLog = z.infer<typeof applyLogSchema>;

/** All that a task's folder holds. */
export const taskSchema = z.object({
  slug: z.string(),
  design: designSchema,
  knowledge: knowledgeSchema,
  /** `arbiter.md`, which is for people and goes into no brief of an Arbiter's. */
  arbiterLog: z.array(sectionSchema),
  /** `tasks.md`. Like the log, it is null until apply begins. */
  checklist: z.string().nullable(),
  applyLog: applyLogSchema.nullable(),
});
export type Task = z.infer<typeof taskSchema>;

export function newTask(slug: string, request: string): Task {
  return {
    slug,
    design: {
      title: slug,
      request,
      status: 'iterating',
      taskType: '',
      visual: false,
      language: 'en',
      skills: [],
      models: '',
      rootCause: '',
      scoreHistory: [],
      context: '',
      historyLead: '',
      versions: [],
      otherMeta: [],
      otherSections: [],
    },
    knowledge: { facts: [], patterns: [], assessments: [], blindSpots: [], otherSections: [] },
    arbiterLog: [],
    checklist: null,
    applyLog: null,
  };
}
