import { type Answer, repo, type World } from 'enbanc';
import { reachable } from './history/commits.ts';
import { type Iteration, type Loop, log, setState, step } from './iteration.ts';
import { digest, type HumanAnswer, humanEntry } from './mailbox/human.ts';
import { timestamp } from './mailbox/liveness.ts';
import { parseVerdict, splitVerdict } from './mailbox/verdict.ts';

const ID_DIGITS = 12;

/** Digests of what the operator was shown, and HEAD at the time. An answer is void once one of them has changed. */
interface Binding {
  goal: string;
  verdict: string;
  head: string | null;
}

export type BoundAnswer = HumanAnswer & { binding: Binding };

/** A verdict that waits for a person. */
export interface Stop {
  status: 'needs_human' | 'blocked';
  verdict: string;
  iteration: number;
}

/** Asks the operator about a verdict. Only the inbox gives an answer: HUMAN.md is never read for one. */
export async function askHuman(loop: Loop, stop: Stop): Promise<BoundAnswer> {
  const { scope, mailbox } = loop;
  const { status, iteration } = stop;
  let change: string | null = null;
  for (;;) {
    const binding = await step(loop, 'bound', (world) => {
      setState(mailbox, { status, phase: status });
      return bindingNow(loop, world);
    });
    const { text } = await ask(loop, stop, change);
    const id = digest(JSON.stringify([scope.id, iteration, binding, text])).slice(0, ID_DIGITS);
    const taken: BoundAnswer | string = await scope.step('taken', async (world) => {
      const stale = await staleness(loop, world, binding);
      if (stale) log(loop, `answer ${id} ignored: ${stale}`);
      return stale ?? record(loop, { id, at: timestamp(), iteration, text: text ?? '', binding });
    });
    if (typeof taken !== 'string') return taken;
    change = taken;
  }
}

/** Returns the answer if it still applies, so that it may go into the next brief. */
export async function validAnswer(
  iteration: Iteration,
  answer: BoundAnswer | null,
): Promise<HumanAnswer | null> {
  if (!answer) return null;
  return step(iteration, 'answer', async (world) => {
    const isLate = iteration.number > answer.iteration + 1;
    const stale = isLate
      ? `it is about iteration ${answer.iteration}`
      : await staleness(iteration, world, answer.binding);
    if (stale) log(iteration, `answer ${answer.id} ignored: ${stale}`);
    setState(iteration.mailbox, { human_answer: stale ? null : answer.id });
    return stale ? null : answer;
  });
}

function ask({ scope }: Loop, { status, verdict }: Stop, change: string | null): Promise<Answer> {
  const { head } = splitVerdict(verdict);
  const again = change ? ` Your last answer no longer applies: ${change}.` : '';
  if (status === 'blocked') {
    return scope.ask(
      `The evaluator needs a decision from you.${again}`,
      { answer: { label: 'Give your decision', needs: 'text' } },
      { kind: 'blocked', detail: head },
    );
  }
  return scope.ask(
    `The evaluator needs a check that only a person can make.${again}`,
    { answer: { label: 'Report what you found', needs: 'text' } },
    { kind: 'human-check', detail: parseVerdict(head).humanCheck || head },
  );
}

function record({ mailbox }: Loop, answer: BoundAnswer): BoundAnswer {
  const present = mailbox.read('HUMAN.md');
  if (!present.includes(` — answer ${answer.id} — `)) {
    mailbox.append('HUMAN.md', `${present === '' ? '' : '\n'}${humanEntry(answer)}`);
  }
  return answer;
}

async function bindingNow({ mailbox }: Loop, world: World): Promise<Binding> {
  return {
    goal: digest(mailbox.read('GOAL.md')),
    verdict: digest(splitVerdict(mailbox.read('VERDICT.md')).head),
    head: (await world.position()).head,
  };
}

async function staleness(loop: Loop, world: World, then: Binding): Promise<string | null> {
  const { goal, verdict } = await bindingNow(loop, world);
  if (goal !== then.goal) return 'GOAL.md has changed';
  // An empty verdict is no change, since the driver itself removes one that has been answered.
  if (verdict !== then.verdict && verdict !== digest('')) return 'VERDICT.md has changed';
  const isKept = then.head === null || (await reachable(new repo.Git(world.root), then.head));
  return isKept ? null : 'the commit that it is about is no longer in the history';
}
