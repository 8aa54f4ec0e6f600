import type { Pass } from './pass.ts';
import { iterationRecord, playersOf } from './queries.ts';
import type { Answer } from './questions.ts';
import type { DecidedGate } from './state.ts';
import type { Brief } from './steps/attempt.ts';
import { baseOf, type CheckStanding, establishBase } from './steps/baseline.ts';
import { examine, takeUnchecked } from './steps/candidate.ts';
import { type Escalation, escalate } from './steps/escalation.ts';
import { passGate } from './steps/gate.ts';
import { beginIteration, mayBeginAnother } from './steps/iteration.ts';
import {
  type ProduceJob,
  type Reviewed,
  type ReviewJob,
  takePosition,
  takeProduction,
  takeReview,
  takeWork,
  type WorkJob,
} from './steps/jobs.ts';
import { writeRecords } from './steps/records.ts';
import { step } from './steps/step.ts';
import type { Base, Candidate, Conversation, Decision, Label, Player, Seat } from './vocabulary.ts';

/**
 * What a protocol is written against. Each method is a step: its result is journalled, so on resume
 * it returns at once. Pauses, retries, limits and the guards all live behind these methods. A `key`
 * names a step, and must be the same on every resume and unique in the run.
 */
export interface Run {
  id: string;
  /** The files that every candidate is compared with. */
  base: Base;
  task: string;
  /** What the protocol's `configure` returned. */
  settings: unknown;
  checks: CheckStanding[];
  /** The skills that a job may name. */
  skills: { name: string; description: string; folder: string }[];
  /** The seats of a stage, as planned. */
  seats(stage: string): Seat[];
  /** Yields iterations until the cap. An attached operator may then grant more. */
  iterations(): AsyncIterable<Iteration>;
  /** Begins the next iteration, for a protocol that keeps caps of its own. */
  begin(label: Label): Promise<Iteration>;
  /** Those of the roles that remember, for a later run to carry on. */
  conversations(key: string): Promise<Record<string, Conversation>>;
  /** Who took each role's last turn, with the model that was served where the agent tells. */
  players(key: string): Promise<Record<string, Player>>;
  /** The local date, as `YYYY-MM-DD`. */
  today(key: string): Promise<string>;
  /** Writes the protocol's own files in the checkout, by path from its root. Null removes one. */
  writeRecords(key: string, files: Record<string, string | null>): Promise<void>;
  /** Gives the operator a report. */
  announce(key: string, markdown: string): Promise<void>;
}

/** One candidate and its gate. */
export interface Iteration {
  number: number;
  /** A turn in the checkout that ends in text. */
  work(role: string, job: WorkJob): Promise<string>;
  /** A turn in the checkout that ends in JSON, and is held to the paths that it may write. */
  produce<Reply>(role: string, job: ProduceJob<Reply>): Promise<Reply>;
  /** Runs the checks and snapshots the work. `claim` is what the author said of it. */
  examine(claim: string): Promise<Candidate>;
  /** The files as a candidate with no checks, where what is judged is not code. */
  snapshot(): Promise<Candidate>;
  /** A stage's seats, with the second opinions that the operator asked for. */
  panel(stage: string): Seat[];
  /** A turn in a throwaway copy of the candidate. Null if the operator went on without the seat. */
  review<Reply>(role: string, candidate: Candidate, job: ReviewJob<Reply>): Promise<Reviewed<Reply> | null>;
  /** A role's view, which an escalation then shows. Null if it could give none. */
  position(role: string, candidate: Candidate, brief: Brief): Promise<string | null>;
  /** Lets a decision take effect, once the checks, the operator and the files allow it. */
  gate(candidate: Candidate, decision: Decision): Promise<DecidedGate>;
  /** In place of `gate`: the operator decides first. */
  escalate(
    candidate: Candidate,
    decision: Decision,
    escalation: Escalation,
  ): Promise<{ gate: DecidedGate; answer: Answer }>;
}

export async function openRun(pass: Pass): Promise<Run> {
  const { plan } = pass.state;
  const checks = await establishBase(pass);
  let position = 0;
  const begin = (label: Label | null): Iteration =>
    openIteration(pass, beginIteration(pass, ++position, label), checks);

  return {
    id: pass.state.id,
    base: baseOf(pass.state),
    task: plan.task,
    settings: plan.settings,
    checks,
    skills: Object.entries(plan.skills).map(([name, { description, folder }]) => ({
      name,
      description,
      folder,
    })),
    seats: (stage) => plan.seats.filter((seat) => seat.stage === stage),
    async *iterations() {
      while (await mayBeginAnother(pass, position + 1)) yield begin(null);
    },
    begin: async (label) => begin(label),
    conversations: (key) => step(pass, `protocol/${key}`, () => Object.fromEntries(pass.state.conversations)),
    players: (key) => step(pass, `protocol/${key}`, () => playersOf(pass.state)),
    today: (key) => step(pass, `protocol/${key}`, () => new Date().toLocaleDateString('sv')),
    writeRecords: (key, files) => writeRecords(pass, key, files),
    async announce(key, markdown) {
      if (!pass.finished(`protocol/${key}`)) {
        pass.record({ type: 'report.given', key: `protocol/${key}`, markdown });
      }
    },
  };
}

function openIteration(pass: Pass, number: number, checks: CheckStanding[]): Iteration {
  return {
    number,
    work: (role, job) => takeWork(pass, number, role, job),
    produce: (role, job) => takeProduction(pass, number, role, job),
    examine: (claim) => examine(pass, number, checks, claim),
    snapshot: () => takeUnchecked(pass, number),
    panel(stage) {
      const { secondOpinions } = iterationRecord(pass.state, number);
      return [...pass.state.plan.seats, ...secondOpinions].filter((seat) => seat.stage === stage);
    },
    review: (role, candidate, job) => takeReview(pass, role, candidate, job),
    position: (role, candidate, brief) => takePosition(pass, role, candidate, brief),
    gate: (candidate, decision) => passGate(pass, candidate, decision),
    escalate: (candidate, decision, escalation) => escalate(pass, candidate, decision, escalation),
  };
}
