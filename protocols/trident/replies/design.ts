import * as z from 'zod';
import { aside, flagSchema, replyObject, textSchema } from '../../../src/engine/turn/replies/schemas.ts';
import { sentencesSchema } from './parts.ts';

/** Where each type of task directs the reviewers' attention. It changes no threshold. */
export const EMPHASIS: Record<string, string> = {
  algorithm: 'Correctness and Testability',
  'new-feature': 'Correctness and Testability',
  refactoring: 'Minimality and Safety',
  hotfix: 'Correctness and Safety',
  frontend: 'both visual dimensions and Correctness',
  ui: 'both visual dimensions and Correctness',
  animation: 'both visual dimensions and Correctness',
  design: 'both visual dimensions and Conventions',
};

const noteSchema = aside(z.string().trim());

export const designReplySchema = replyObject({
  design: z.string({ error: 'must be the whole design, as a Markdown string' }).trim().min(1),
  visual: flagSchema,
  task_type: textSchema.transform((type) =>
    type
      .trim()
      .toLowerCase()
      .replaceAll(/[\s_]+/g, '-'),
  ),
  skills: sentencesSchema,
  declined: sentencesSchema,
  title: noteSchema,
  changes: noteSchema,
  summary: noteSchema,
  language: noteSchema,
  problem: noteSchema,
  root_cause: noteSchema,
  fix: noteSchema,
  scope: noteSchema,
  risk: noteSchema,
  diagram: aside(z.string()),
  files: aside(z.array(z.object({ path: z.string(), change: z.string() }))),
  context: aside(
    replyObject({
      modified_code: noteSchema,
      related_code: noteSchema,
      pattern_reference: noteSchema,
      checklist: aside(sentencesSchema),
    }),
  ),
});
export type DesignReply = z.infer<typeof designReplySchema>;
