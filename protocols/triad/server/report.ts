import { replies, z } from 'enbanc';
import { toDotPath } from 'zod/v4/core';
import { artifactFault } from '../documents.ts';
import { REPLIES } from '../replies.ts';
import { PHASES, type Phase, type Role } from '../standing.ts';
import { keyword, refusal, sessionSchema } from './http.ts';

export const reportSchema = z.looseObject({
  session_id: sessionSchema,
  action: keyword(['request', 'verify', 'result', 'fix', 'close']),
  artifact: z.string().optional(),
  must_fix: z.boolean().optional(),
  message: z.string().optional(),
  /** Not in the original protocol. It puts a client's findings on the screen. */
  findings: z.unknown().optional(),
  /** Nor is this. The engine reads it. */
  rulings: z.unknown().optional(),
});
export type Report = z.infer<typeof reportSchema>;

/** Turns the body of a `/done` into a turn's result, or refuses it: with 403, 409 and 422, in that order. */
export function resultOf(report: Report, role: Role, phase: Phase, folder: string): string {
  const { action } = report;
  const { turn, actions }: { turn: string; actions: string[] } = PHASES[phase];
  const owner = action === 'request' || action === 'fix' ? 'worker' : 'reviewer';
  if (owner !== role) throw refusal(403, `${action} is the ${owner}'s to report, and you are the ${role}.`);
  if (turn !== role) throw refusal(403, `It is the ${turn}'s turn: the state is ${phase}.`);
  if (!actions.includes(action)) {
    throw refusal(409, `${action} does not fit the state ${phase}. Report ${actions.join(' or ')}.`);
  }

  // Shell clients send an empty string for what they leave out.
  const artifact = report.artifact || undefined;
  const fault = artifact === undefined ? null : artifactFault(folder, artifact);
  if (fault) throw refusal(422, fault);
  if (action === 'result' && report.must_fix === undefined) {
    throw refusal(422, 'must_fix is missing. Add true or false.');
  }
  // With an artifact, a fix would count as the next request too.
  const parsed = REPLIES[action].safeParse(
    replies.withoutNulls({ ...report, artifact: action === 'fix' ? null : artifact }),
  );
  const faults =
    parsed.error?.issues ?? (action === 'result' ? replies.droppedObjections(report, parsed.data) : []);
  if (faults.length === 0) return JSON.stringify({ ...parsed.data, rulings: report.rulings });
  const problems = faults.map(({ path, message }) => `${toDotPath(path)} ${message}`);
  throw refusal(422, `${problems.join('; ')}.`);
}
