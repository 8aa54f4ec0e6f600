import * as z from 'zod';
import { Queue } from '../../base/queue.ts';
import { fenced, fill } from '../../base/template.ts';
import turnPrompt from '../prompts/turn.md';
import { ProtocolError } from '../protocol-error.ts';
import type { Attempt } from '../run.ts';
import { abandonedKey, seatOf } from '../state/queries.ts';
import type { Assignment } from '../turn/assignment.ts';
import { covers, type Job, type Prompt, type TurnOptions } from '../turn/job.ts';
import { takeTurn } from '../turn/take-turn.ts';
import { withWriteLimits } from '../turn/write-limits.ts';
import type { Failure } from '../vocabulary.ts';
import { seatFor } from './forks.ts';
import { iterationOf } from './rounds.ts';
import type { Scope } from './scope.ts';

/** A turn that is no review. With `hand-back`, a failure is returned in place of a question. */
export async function work(
  scope: Scope,
  role: string,
  prompt: Prompt,
  how: TurnOptions<unknown, unknown>,
  whenFailed: 'ask' | 'hand-back',
): Promise<Attempt<unknown>> {
  const { execution, iterations, passes } = scope.play;
  const job: Job = { ...how, job: how.job ?? 'work', brief: briefOf(scope, prompt, how) };
  const { name, ready } = seatFor(scope, role);
  const key = execution.keys.take(`${scope.path}/${name}/${job.job}`);
  const [{ number: iteration }] = await Promise.all([iterationOf(scope, 'turn'), ready]);
  const assignment: Assignment = {
    key,
    unit: job.group
      ? { key: `${scope.fork?.task ? scope.fork.path : iteration}/${job.group}`, label: job.group }
      : { key, label: name },
    iteration,
    role: name,
    job,
    place: job.inCopy ? 'copy' : scope.fork ? 'worktree' : 'checkout',
    worktree: job.inCopy ? null : (scope.fork?.worktree ?? null),
    subject: null,
    whenFailed,
  };

  const { result: reply, kept } = await inTurn(scope, name, () =>
    withWriteLimits(execution, assignment, () => takeTurn(execution, assignment)),
  );
  const { part, access } = seatOf(execution.state, name);
  if (!scope.fork && access === 'write' && !job.readOnly) passes.noteAuthorsTurn();
  if (part === 'author')
    (scope.fork ?? iterations).lastAuthor = { role: name, iteration, reply: asText(reply) };
  if (!scope.fork) passes.excuse(kept);
  const { afterGate } = job;
  if (afterGate) passes.excuse((path) => /\.(md|markdown)$/i.test(path) && covers(afterGate, path));

  const abandoned = execution.finished<Failure>(abandonedKey(key));
  return abandoned ? { reply: null, failure: abandoned.result } : { reply, failure: null };
}

/** Waits until the seat has finished its earlier turns, since it has one pane. */
export function inTurn<Result>({ play }: Scope, seat: string, turn: () => Promise<Result>): Promise<Result> {
  const queue = play.turnQueues.get(seat) ?? new Queue();
  play.turnQueues.set(seat, queue);
  return queue.run(turn);
}

/** A form as a brief shows it. */
export function formView(reply: z.ZodType | undefined): string | null {
  if (!reply) return null;
  const { $schema: _, ...form } = z.toJSONSchema(reply, { io: 'input' });
  return fenced(JSON.stringify(form), 'json');
}

export function requirePrompt(prompt: Prompt): void {
  if (typeof prompt === 'function' || (typeof prompt === 'string' && prompt.trim() !== '')) return;
  throw new ProtocolError('A prompt must be some text, or a function that returns it.');
}

function briefOf({ task, play }: Scope, prompt: Prompt, how: TurnOptions<unknown, unknown>): Job['brief'] {
  requirePrompt(prompt);
  if (typeof prompt === 'function') return prompt;
  const mayWrite = Array.isArray(how.mayWrite) ? how.mayWrite : null;
  return () =>
    fill(turnPrompt, {
      prompt: prompt.trim(),
      task: prompt.includes(task.trim()) ? null : task.trim(),
      checks: play.checks.filter(({ advisory }) => !advisory),
      mayWrite,
      mayWriteNothing: mayWrite?.length === 0,
      form: formView(how.reply),
    });
}

function asText(reply: unknown): string {
  return typeof reply === 'string' ? reply : JSON.stringify(reply, null, 2);
}
