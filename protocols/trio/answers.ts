import { repo, type World } from 'enbanc';
import { reachable } from './history/commits.ts';
import { digest, type HumanAnswer, humanEntry } from './mailbox/human.ts';
import { timestamp } from './mailbox/liveness.ts';
import { parseVerdict, splitVerdict } from './mailbox/verdict.ts';
import { type Loop, log, type Sitting, setState, shownStep, step } from './sitting.ts';

const ID_DIGITS = 12;

/** What a person was looking at. An answer means nothing once that has changed. */
interface Binding {
  goal: string;
  verdict: string;
  head: string | null;
}

export type BoundAnswer = HumanAnswer & { binding: Binding };

export interface Stop {
  status: 'needs_human' | 'blocked';
  verdict: string;
  iteration: number;
}

/** Puts a verdict that needs a person in the inbox. The only way to an answer: HUMAN.md is never read for one. */
export async function askHuman(loop: Loop, key: string, stop: Stop): Promise<BoundAnswer> {
  const { run, mailbox } = loop;
  const { status, iteration } = stop;
  let change: string | null = null;
  for (let round = 1; ; round++) {
    const name = `${key}/human-${round}`;
    const binding = await shownStep(loop, `${name}/bound`, (world) => {
      setState(mailbox, { status, phase: status });
      return bindingNow(loop, world);
    });
    const { text } = await run.ask(name, questionAt(stop, change));
    const id = digest(`${run.id}/${name}`).slice(0, ID_DIGITS);
    const taken: BoundAnswer | string = await run.step(`${name}/taken`, async (world) => {
      const stale = await staleness(loop, world, binding);
      if (stale) log(loop, `answer ${id} ignored: ${stale}`);
      return stale ?? record(loop, { id, at: timestamp(), iteration, text: text ?? '', binding });
    });
    if (typeof taken !== 'string') return taken;
    change = taken;
  }
}

/** The answer, if it may go into the brief of the turn that `name` stands for. */
export async function deliverable(
  sitting: Sitting,
  name: string,
  answer: BoundAnswer | null,
): Promise<HumanAnswer | null> {
  if (!answer) return null;
  return step(sitting, `${name}/answer`, async (world) => {
    const isLate = sitting.number > answer.iteration + 1;
    const stale = isLate
      ? `it is about iteration ${answer.iteration}`
      : await staleness(sitting, world, answer.binding);
    if (stale) log(sitting, `answer ${answer.id} ignored: ${stale}`);
    setState(sitting.mailbox, { human_answer: stale ? null : answer.id });
    return stale ? null : answer;
  });
}

function questionAt({ status, verdict }: Stop, change: string | null): Parameters<Loop['run']['ask']>[1] {
  const { head } = splitVerdict(verdict);
  const again = change ? ` Your last answer no longer applies: ${change}.` : '';
  if (status === 'blocked') {
    return {
      kind: 'blocked',
      text: `The evaluator needs a decision from you.${again}`,
      detail: head,
      choices: [{ id: 'answer', label: 'Give your decision', needs: 'text' }],
    };
  }
  return {
    kind: 'human-check',
    text: `The evaluator needs a check that only a person can make.${again}`,
    detail: parseVerdict(head).humanCheck || head,
    choices: [{ id: 'answer', label: 'Report what you found', needs: 'text' }],
  };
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
  // The driver itself takes an answered verdict down, to make room for the next.
  if (verdict !== then.verdict && verdict !== digest('')) return 'VERDICT.md has changed';
  const isKept = then.head === null || (await reachable(new repo.Git(world.root), then.head));
  return isKept ? null : 'the commit that it is about is no longer in the history';
}
