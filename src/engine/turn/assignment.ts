import type { TurnJob } from '../ports.ts';
import type { Candidate, SideWorktree, Submission } from '../vocabulary.ts';
import type { Job } from './job.ts';
import type { Unit } from './wait-to-start.ts';

/** One turn that is wanted, however many tries it takes. It is a review if its job has `toReview`. */
export interface Assignment {
  key: string;
  unit: Unit;
  iteration: number;
  role: string;
  job: Job;
  place: TurnJob['place'];
  worktree: SideWorktree | null;
  /** What the turn looks at. In a copy, the files are those. */
  subject: Candidate | Submission | null;
  /** `hand-back` leaves it to the protocol. */
  whenFailed: 'ask' | 'offer-to-skip' | 'skip' | 'hand-back';
}

export type BegunTurn = Omit<TurnJob, 'signal'>;
