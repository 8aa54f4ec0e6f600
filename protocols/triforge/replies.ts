import { replies, repo, z } from 'enbanc';

const MOST_TASKS = 100;
const MOST_ASSUMPTIONS = 3;

const filled = replies.textSchema.trim().min(1, 'must not be empty');
const lines = z.array(filled, { error: 'must be a list of strings' }).default([]);

const pathSchema = filled
  .refine((path) => repo.repositoryPath(path) !== null, 'must be a path from the project’s root, below it')
  .overwrite((path) => repo.repositoryPath(path) ?? path);

const taskSchema = replies.replyObject({
  id: replies.textSchema.regex(
    /^[A-Za-z0-9][A-Za-z0-9._-]{0,39}$/,
    'must be up to 40 letters, digits, ".", "_" and "-", such as T1',
  ),
  title: filled,
  role: replies.keyword('builder', 'documenter').default('builder'),
  files: z.array(pathSchema).min(1, 'must name the files that the task changes'),
  depends: lines,
  context: replies.textSchema.default(''),
  accept: filled,
  types: replies.textSchema.default(''),
  priority: replies.aside(replies.keyword('P0', 'P1', 'P2', 'P3')),
});
export type Task = z.infer<typeof taskSchema>;

export const planSchema = replies.replyObject({
  tasks: z.array(taskSchema).max(MOST_TASKS),
  /** The unmerged tasks of the last plan that this one does not repeat. */
  resolved: z.array(replies.replyObject({ id: filled, how: filled })).default([]),
  assumptions: z.array(filled).max(MOST_ASSUMPTIONS, 'must hold only the three riskiest').default([]),
  contracts: replies.textSchema.default(''),
});
export type SprintPlan = z.infer<typeof planSchema>;

export const planCheckSchema = replies
  .replyObject({
    verdict: replies.keyword('APPROVED', 'NEEDS_REVISION'),
    problems: lines,
  })
  .refine(({ verdict, problems }) => (verdict === 'APPROVED') === (problems.length === 0), {
    error: 'APPROVED goes with no problems, and NEEDS_REVISION with at least one',
  });

const memoryShape = { decisions: lines, patterns: lines, gotchas: lines };

export const analysisSchema = replies.replyObject({
  architecture: filled,
  conventions: replies.textSchema.default(''),
  contracts: replies.textSchema.default(''),
  ...memoryShape,
});

export const buildSchema = replies.replyObject({ summary: filled, errors: lines });

const findingSchema = replies.replyObject({
  severity: replies.keyword('P1', 'P2', 'P3'),
  confidence: replies.keyword('HIGH', 'MEDIUM', 'LOW'),
  file: replies.textSchema,
  line: replies.lineSchema(0, 'must be one line number, or 0 for none'),
  summary: filled,
  detail: replies.textSchema,
  advice: replies.aside(replies.keyword('add', 'remove', 'change', 'keep')),
  id: replies.aside(z.string()),
  proof: replies.proofSchema.optional(),
});
export type Finding = z.infer<typeof findingSchema>;
export type Severity = Finding['severity'];

const reviewShape = { summary: filled, findings: z.array(findingSchema) };

export const leaseReviewSchema = replies
  .replyObject({
    status: replies.keyword('APPROVED', 'CHANGES_REQUESTED'),
    ...reviewShape,
  })
  .refine(({ status, findings }) => status === 'APPROVED' || findings.length > 0, {
    error: 'CHANGES_REQUESTED needs a finding that says what to change',
  });
export type LeaseReview = z.infer<typeof leaseReviewSchema>;

/** A lane that says nothing of its coverage has given a valid review, with a gap. */
export const laneSchema = replies.replyObject({
  ...reviewShape,
  review_scope: lines,
  coverage: replies.aside(z.string()),
});
export type LaneReply = z.infer<typeof laneSchema>;

const dispositionSchema = replies
  .replyObject({
    finding: z.int({ error: 'must be the number of a finding in the brief' }),
    disposition: replies.keyword('fixed', 'dismissed-with-reason', 'deferred'),
    reason: replies.textSchema.trim().default(''),
  })
  .refine(({ disposition, reason }) => disposition === 'fixed' || reason !== '', {
    error: 'a finding that is not fixed needs a reason',
  });
export type Disposition = z.infer<typeof dispositionSchema>;

/** Each of the brief's findings, which are numbered from 1, must be accounted for. */
export function fixSchema(findings: number) {
  const numbers = Array.from({ length: findings }, (_, index) => index + 1);
  return replies
    .replyObject({
      summary: filled,
      dispositions: z.array(dispositionSchema).default([]),
      proposals: lines,
    })
    .refine(
      ({ dispositions }) => numbers.every((number) => dispositions.some(({ finding }) => finding === number)),
      { error: `dispositions must have an entry for each finding from 1 to ${findings}` },
    );
}

export const testSchema = replies.replyObject({ summary: filled, gaps: lines });

export const wrapSchema = replies.replyObject({ summary: filled, lessons: lines, ...memoryShape });
