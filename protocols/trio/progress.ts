import { isDeepStrictEqual } from 'node:util';
import { type Board, boards, type Run, repo, UsageError } from 'enbanc';
import { boardOf } from './board.ts';
import type { Mailbox } from './mailbox/folder.ts';
import type { Survey } from './mailbox/survey.ts';

/** What a step saw of the mailbox. What has not changed is left out, which keeps the journal small. */
export interface Sighting {
  /** Counts the sightings, since a replay takes the two branches of an open loop in another order. */
  seen?: number;
  board?: Board;
  plan?: string;
}

/** What the operator is shown of a loop: the mailbox, its plan, and the evaluations so far. A replay rebuilds it. */
export class Progress {
  readonly assessments: boards.Assessment[] = [];
  /** The files and the goal that the last evaluation of the whole went by. Null after an override. */
  lastJudged: { tree: string; goal: string } | null = null;
  readonly #run: Run;
  #seen = 0;
  #board: { seen: number; value: Board } = { seen: 0, value: { counts: [], tables: [] } };
  #plan: { seen: number; value: string | null } = { seen: 0, value: null };

  constructor(run: Run) {
    this.#run = run;
  }

  /** PLAN.md as the latest step left it. */
  get plan(): string {
    return this.#plan.value ?? '';
  }

  /** Call it inside a step, and give `show` what the step returns. */
  look(mailbox: Mailbox, survey: Survey): Sighting {
    const { counts, tables } = boardOf(survey);
    const board = { counts, tables: tables.map(boards.worstRows) };
    const plan = readPlan(mailbox);
    return {
      seen: ++this.#seen,
      ...(!isDeepStrictEqual(board, this.#board.value) && { board }),
      ...(plan !== this.#plan.value && { plan }),
    };
  }

  show({ seen = 0, board, plan }: Sighting = {}): void {
    this.#seen = Math.max(this.#seen, seen);
    if (board && seen >= this.#board.seen) this.#board = { seen, value: board };
    if (plan !== undefined && seen >= this.#plan.seen) this.#plan = { seen, value: plan };
    this.#run.showDocument('Plan', this.plan.trim() || null);

    const { counts, tables } = this.#board.value;
    const history = boards.history('Criteria', this.assessments);
    // The mailbox's own criteria are those of its last verdict, which may be from an earlier run.
    const own = tables.filter(({ title }) => title !== 'Criteria' || this.assessments.length === 0);
    this.#run.show({ counts: [...history.counts, ...counts], tables: [...history.tables, ...own] });
  }
}

/** A link could lead to any file of the user's, which must not get into the journal. */
function readPlan(mailbox: Mailbox): string {
  try {
    return repo.statsAt(mailbox.folder, 'PLAN.md')?.isFile() ? mailbox.read('PLAN.md') : '';
  } catch (error) {
    if (error instanceof UsageError) return '';
    throw error;
  }
}
