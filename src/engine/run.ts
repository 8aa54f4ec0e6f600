import type { Pass } from './pass.ts';
import { iterationRecord } from './queries.ts';
import type { DecidedGate } from './state.ts';
import { type CheckStanding, establishBase } from './steps/baseline.ts';
import { examine } from './steps/candidate.ts';
import { passGate } from './steps/gate.ts';
import { beginIteration } from './steps/iteration.ts';
import { type Reviewed, type ReviewJob, takeReview, takeWork, type WorkJob } from './steps/turn.ts';
import type { Candidate, Decision, Seat } from './vocabulary.ts';

/**
 * What a protocol is written against. Each method is a step: its result is journalled, so on resume
 * it returns at once. Pauses, retries, limits and the guards all live behind these methods.
 */
export interface Run {
  task: string;
  /** What the protocol's `configure` returned. */
  settings: unknown;
  checks: CheckStanding[];
  /** The seats of a stage, as planned. */
  seats(stage: string): Seat[];
  /** Yields iterations until the cap. An attached operator may then grant more. */
  iterations(): AsyncIterable<Iteration>;
}

export interface Iteration {
  number: number;
  /** A turn in the checkout that ends in text. */
  work(role: string, job: WorkJob): Promise<string>;
  /** Runs the checks and snapshots the work. `claim` is what the author said of it. */
  examine(claim: string): Promise<Candidate>;
  /** A stage's seats, with the second opinions that the operator asked for. */
  panel(stage: string): Seat[];
  /** A turn in a throwaway copy of the candidate. Null if the operator went on without the seat. */
  review<Reply>(role: string, candidate: Candidate, job: ReviewJob<Reply>): Promise<Reviewed<Reply> | null>;
  /** Lets a decision take effect, once the checks, the operator and the files allow it. */
  gate(candidate: Candidate, decision: Decision): Promise<DecidedGate>;
}

export async function openRun(pass: Pass): Promise<Run> {
  const { plan } = pass.state;
  const checks = await establishBase(pass);
  const seats = (stage: string): Seat[] => plan.seats.filter((seat) => seat.stage === stage);

  const iteration = (number: number): Iteration => ({
    number,
    work: (role, job) => takeWork(pass, number, role, job),
    examine: (claim) => examine(pass, number, checks, claim),
    panel(stage) {
      const { secondOpinions } = iterationRecord(pass.state, number);
      return [...seats(stage), ...secondOpinions.filter((seat) => seat.stage === stage)];
    },
    review: (role, candidate, job) => takeReview(pass, role, candidate, job),
    gate: (candidate, decision) => passGate(pass, candidate, decision),
  });

  async function* iterations(): AsyncIterable<Iteration> {
    for (let position = 1; ; position++) {
      const number = await beginIteration(pass, position);
      if (number === null) return;
      yield iteration(number);
    }
  }

  return { task: plan.task, settings: plan.settings, checks, seats, iterations };
}
