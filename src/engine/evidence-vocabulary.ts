import * as z from 'zod';

/** What the runners' own reports say of one run of a check. */
export const testCountSchema = z.object({
  /** Such as `pytest`. One check may start several. */
  runners: z.array(z.string()),
  /** Tests that passed or failed. One that was skipped, or was expected to fail, did not run. */
  ran: z.number(),
  /** Tests that failed, and files or packages that could not be loaded. */
  failures: z.number(),
  /** The names of the first of those. They are the same in any copy of the project. */
  failed: z.array(z.string()),
});
export type TestCount = z.infer<typeof testCountSchema>;

export const checkResultSchema = z.object({
  command: z.string(),
  passed: z.boolean(),
  /** How it ended, such as `exit 1` or `timed out after 15m`. */
  ending: z.string(),
  durationMs: z.number(),
  /** Its start and its end, free of control codes. The log holds the rest. */
  output: z.string(),
  log: z.string(),
  /** Why it did not get as far as testing anything, such as a program that is missing. */
  cannotStart: z.string().optional(),
  /** Left out where no report of a known runner was seen. */
  tests: testCountSchema.optional(),
});
export type CheckResult = z.infer<typeof checkResultSchema>;

/** One of the user's checks, and how it stood before any work. */
export interface CheckStanding {
  command: string;
  /** It failed before any agent had touched the work. */
  redAtStart: boolean;
  /** The operator ruled that it does not block the gate. */
  advisory: boolean;
}

/** The checks before any work. */
export const baselineSchema = z.object({
  checks: z.array(checkResultSchema),
  /** The paths that they write. */
  rewritten: z.array(z.string()),
  /** The checks that are green in the checkout, and red in a copy of it. */
  redInCopies: z.array(z.string()).optional(),
});
export type Baseline = z.infer<typeof baselineSchema>;

/** A change to what the work is judged by. */
export const tamperingSchema = z.object({
  /** The same for the same alteration in every iteration. */
  id: z.string(),
  kind: z.string(),
  path: z.string(),
  summary: z.string(),
  hunk: z.string(),
});
export type Tampering = z.infer<typeof tamperingSchema>;

/** A shell line that fails for as long as a finding is true, and the files that it needs, by relative path. */
export const proofSchema = z.object({
  command: z.string(),
  files: z.record(z.string(), z.string()).optional(),
});
export type Proof = z.infer<typeof proofSchema>;

/** A proof with its reviewer. `inherits` are the only variables that the reviewer had. */
export const offeredProofSchema = proofSchema.extend({
  role: z.string(),
  inherits: z.array(z.string()).optional(),
});
export type OfferedProof = z.infer<typeof offeredProofSchema>;

/** What came of running a proof on some files. */
export const proofResultSchema = z.object({
  outcome: z.enum(['reproduced', 'not-reproduced', 'could-not-run']),
  /** It ended with success each time. One that failed only once is neither green nor reproduced. */
  isGreen: z.boolean(),
  /** How many tests it ran, where they were counted. */
  ran: z.number().optional(),
  ending: z.string(),
  output: z.string(),
});
export type ProofResult = z.infer<typeof proofResultSchema>;

/** A finding of Enbanc's own. Its id is the same for as long as the same thing is seen. */
export const ownFindingSchema = z.object({
  id: z.string(),
  kind: z.string(),
  text: z.string(),
  file: z.string().optional(),
  line: z.number().optional(),
  /** No reviewer may close it. In a review it stands for a question, which nobody would be there to answer. */
  needsOperator: z.boolean().optional(),
});
export type OwnFinding = z.infer<typeof ownFindingSchema>;

/** A check that is green because tests were changed or avoided. It goes back once, and then a person decides. */
export const objectionSchema = tamperingSchema.extend({ command: z.string() });
export type Objection = z.infer<typeof objectionSchema>;

const crossRunSchema = checkResultSchema.pick({ command: true, passed: true, tests: true });

/** Whether the green checks of a candidate were earned. */
export const evidenceSchema = z.object({
  /** The tests that each check ran on the base and on the candidate. Null is not counted. */
  counts: z.array(
    z.object({ command: z.string(), before: z.number().nullable(), after: z.number().nullable() }),
  ),
  /** The checks were green, so they were compared with the base's. */
  isCompared: z.boolean(),
  /** The base's tests on the candidate's source, where they were run. */
  oldTests: z.array(crossRunSchema),
  /** The candidate's tests on the base's source, where they were run. */
  newTests: z.array(crossRunSchema),
  findings: z.array(ownFindingSchema),
  objections: z.array(objectionSchema),
});
export type Evidence = z.infer<typeof evidenceSchema>;

/** Some files, and how the checks went on them. */
export interface CheckedTree {
  tree: string;
  checks: CheckResult[];
}

/** A candidate, and what its checks are compared with. Advisory checks are left out. */
export interface EvidenceRequest {
  candidate: CheckedTree;
  /** `checks` is null where they have not been run on that tree. */
  base: { tree: string; checks: CheckResult[] | null };
  /** Nothing stands against the candidate yet, so more runs could change its gate. */
  isGreen: boolean;
  /** The candidates with a red check since one was last honestly green, in order. `byReviewer`: a reviewer's edits came next. */
  earlierReds: (CheckedTree & { byReviewer: boolean })[];
  /** The files after each of the operator's own edits, and the paths that it changed. */
  operatorEdits: { tree: string; paths: string[] }[];
  /** It has had its reviews, and now includes what a reviewer wrote. */
  isAmended: boolean;
  /** The files that the checks write, which are nobody's work. */
  checkOutput: string[];
}
