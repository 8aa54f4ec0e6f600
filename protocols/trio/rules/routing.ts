import type { Status } from '../mailbox/state.ts';
import type { VerdictLine } from '../mailbox/verdict.ts';

export const MAX_REPAIRS = 2;

export interface Route {
  next: 'retire' | 'full' | 'repair' | 'ask';
  /** Scoped repairs in a row, the next one included. */
  repairs: number;
  status: Status;
  /** A repair was asked for, and the cap refused it. */
  isCapped: boolean;
}

/** What follows a verdict. A SHIP is `shipped` only once its retirement is verified. */
export function route({ word, scope }: VerdictLine, repairs: number): Route {
  if (word === 'SHIP') return { next: 'retire', repairs, status: 'needs_retirement', isCapped: false };
  if (word === 'BLOCKED') return { next: 'ask', repairs, status: 'blocked', isCapped: false };
  if (word === 'NEEDS_HUMAN') return { next: 'ask', repairs, status: 'needs_human', isCapped: false };
  if (scope === 'local' && repairs < MAX_REPAIRS) {
    return { next: 'repair', repairs: repairs + 1, status: 'running', isCapped: false };
  }
  return { next: 'full', repairs: 0, status: 'running', isCapped: scope === 'local' };
}
