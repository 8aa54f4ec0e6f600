import { type ReviewSummary, replies, z } from 'enbanc';

const CLASSES = ['must-fix', 'needs-a-test', 'before-release', 'record-only'] as const;

const message = replies.textSchema.optional();
const artifact = z.string({ error: 'must be the path of the document that you wrote' });

const findingSchema = replies
  .replyObject({
    ...replies.findingShape,
    blocking: replies.flagSchema.optional(),
    class: replies.keyword(...CLASSES).optional(),
  })
  .refine((finding) => finding.class !== undefined || finding.blocking !== undefined, {
    path: ['class'],
    error: `is missing. Give one of ${CLASSES.join(', ')}`,
  });
type ClassedFinding = z.infer<typeof findingSchema>;

const schemas = {
  request: replies.replyObject({ artifact, message }),
  /** With an artifact, it is the new request as well. */
  fix: replies.replyObject({ artifact: artifact.optional(), message }),
  verify: replies.replyObject({ message }),
  result: replies
    .replyObject({
      artifact,
      must_fix: replies.flagSchema,
      findings: z.array(findingSchema).default([]),
      message,
    })
    .refine(({ must_fix, findings }) => must_fix || !findings.some(isMustFix), {
      path: ['must_fix'],
      error: 'is false, yet a finding is a must-fix. Set it to true, or give the finding its real class',
    }),
  close: replies.replyObject({
    artifact: artifact.optional(),
    commit_message: replies.aside(z.string()),
    message,
  }),
};

export type Action = keyof typeof schemas;
export type Reply<Name extends Action> = Replies[Name];
type Replies = { [Name in Action]: z.infer<(typeof schemas)[Name]> };

/** What each action reports, from a pane or through `/done`. */
export const REPLIES: { [Name in Action]: z.ZodType<Reply<Name>> } = schemas;

export function isMustFix(finding: Pick<ClassedFinding, 'blocking' | 'class'>): boolean {
  return finding.blocking === true || finding.class === 'must-fix';
}

export function toReview({ artifact, must_fix, findings, message }: Reply<'result'>): ReviewSummary {
  return {
    vote: must_fix ? 'fail' : 'pass',
    score: null,
    scores: {},
    summary: message ? `${message} (${artifact})` : `See ${artifact}.`,
    findings: findings.map((finding) => {
      const { text, file, line, id, proof } = finding;
      return { text, file, line, id, proof, blocking: isMustFix(finding) };
    }),
  };
}
