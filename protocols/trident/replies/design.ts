import { replies, z } from 'enbanc';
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

const noteSchema = replies.aside(z.string().trim());

export const designReplySchema = replies.replyObject({
  design: z.string({ error: 'must be the whole design, as a Markdown string' }).trim().min(1),
  visual: replies.flagSchema,
  task_type: replies.textSchema.transform((type) =>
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
  diagram: replies.aside(z.string()),
  files: replies.aside(z.array(z.object({ path: z.string(), change: z.string() }))),
  context: replies.aside(
    replies.replyObject({
      modified_code: noteSchema,
      related_code: noteSchema,
      pattern_reference: noteSchema,
      checklist: replies.aside(sentencesSchema),
    }),
  ),
});
export type DesignReply = z.infer<typeof designReplySchema>;
