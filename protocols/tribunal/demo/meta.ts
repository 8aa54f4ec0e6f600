import { section, show } from 'enbanc/demo';
import * as z from 'zod';

const verdictSchema = z.object({
  role: z.string(),
  score: z.number(),
  passed: z.boolean(),
  findings: z.array(z.object({ blocking: z.boolean(), file: z.string().optional() })).default([]),
});
type Verdict = z.infer<typeof verdictSchema>;

/** Reads the verdicts in the brief, and asks of each refusal whether it cites the code. */
export async function reviewJury(brief: string): Promise<string | object> {
  const json = section(brief, 'The verdicts')?.match(/^(`{3,})json\n(.*?)\n\1$/ms)?.[2];
  if (!json) return 'BLOCKED: my brief holds no verdicts.';
  const verdicts = z.array(verdictSchema).parse(JSON.parse(json));

  for (const verdict of verdicts) {
    const vote = `${verdict.role} ${verdict.passed ? 'pass' : 'fail'} ${verdict.score.toFixed(2)}`;
    await show('action', verdict.passed ? vote : `${vote}, ${isGrounded(verdict) ? 'cited' : 'uncited'}`);
  }
  const isSound = verdicts.length > 0 && verdicts.every(isGrounded);
  const summary = opinion(verdicts);
  await show('speech', summary);
  return { verdict_quality: isSound ? 'sound' : 'questionable', bias_detected: false, summary };
}

function isGrounded({ passed, findings }: Verdict): boolean {
  return passed || findings.some(({ blocking, file }) => blocking && file);
}

function opinion(verdicts: Verdict[]): string {
  const ungrounded = verdicts.filter((verdict) => !isGrounded(verdict));
  const refusing = verdicts.filter(({ passed }) => !passed);
  if (verdicts.length === 0) return 'No judge gave a verdict.';
  if (ungrounded.length > 0) return `No file is cited by ${roles(ungrounded)}.`;
  if (refusing.length === 0) return 'All approve, and none reports a blocking fault.';
  if (refusing.length === verdicts.length) return 'All refuse, and each cites the code.';
  return `The dissent of ${roles(refusing)} cites the code: that is evidence, not bias.`;
}

function roles(verdicts: Verdict[]): string {
  return verdicts.map(({ role }) => role).join(' and ');
}
