import { oneLine } from '../../base/prose.ts';
import type { Board, Mark } from '../../engine/board.ts';
import type { Candidate, Decision, Review } from '../../engine/run.ts';
import { redChecks } from '../../engine/state/queries.ts';

/** A board is journalled at every change, so it holds no more than a screen can show. */
const MOST_COLUMNS = 3;
const MOST_ROWS = 8;
const MOST_DISAGREEMENTS = 3;
const LONGEST_TEXT = 100;

const WORST_FIRST: Mark[] = ['bad', 'warning', 'busy', 'good', 'idle'];
const VOTE_MARKS = { pass: 'good', fail: 'bad', waived: 'warning', asks: 'warning' } as const;

/** What everyone said of one candidate. */
export interface Assessment {
  /** Its column's heading, such as the number of its iteration. */
  label: string;
  /** The part that was reviewed on its own. Without one, it was the whole work. */
  part?: string;
  /** `isDone` is null where the author has not said. */
  author: { role: string; isDone: boolean | null };
  checks: Candidate['checks'];
  /** `waived`: it refuses over nothing but waived findings. `asks`: it leaves the decision to a person. */
  reviewer: { role: string; vote: keyof typeof VOTE_MARKS };
  secondOpinions: Pick<Review, 'role' | 'passed'>[];
  /** Nothing that the reviewer goes by has changed since the assessment before. */
  isUnchanged: boolean;
  /** Its criteria or findings. */
  items: Item[];
  /** Disagreements that only the protocol can see, in words. */
  disputes: string[];
}

/** One cell of a table. The items with one `id` make a row. */
export interface Item {
  id: string;
  text: string;
  /** A word of four or five letters. */
  cell: string;
  mark: Mark;
}

type Table = Board['tables'][number];

/** The latest assessments side by side: who said what, where they disagree, and their items under `title`. */
export function history(title: string, assessments: Assessment[]): Board {
  const shown = assessments.slice(-MOST_COLUMNS);
  const disagreements = shown.map((assessment) =>
    disagreementsIn(assessment, assessments).map(({ text }) => ({
      mark: assessment === shown.at(-1) ? ('warning' as const) : ('idle' as const),
      cells: [shortened(`${[assessment.label, assessment.part].filter(Boolean).join(' ')}: ${text}`)],
    })),
  );
  const value = disagreements.at(-1)?.length ?? 0;
  const items = tableOf(title, shown, (assessment) => assessment.items);
  return {
    counts: value > 0 ? [{ name: 'disagreements', value, limit: null }] : [],
    tables: [
      tableOf('Verdicts', shown, verdictsIn),
      { title: 'Disagreements', rows: disagreements.toReversed().flat().slice(0, MOST_DISAGREEMENTS) },
      worstRows(items),
    ],
  };
}

/** Marks the decision on the latest assessment as disputed where it is, and says why. */
export function withDissent(decision: Decision, assessments: Assessment[]): Decision {
  const latest = assessments.at(-1);
  const causes = latest ? disagreementsIn(latest, assessments).filter(({ isDissent }) => isDissent) : [];
  if (causes.length === 0) return decision;
  const explanation = [...causes.map(({ text }) => text), decision.explanation].join('; ');
  return { ...decision, dissent: true, explanation };
}

/** Of a table that is too long, the rows with the worst marks, and a count of the others. */
export function worstRows(table: Table): Table {
  if (table.rows.length <= MOST_ROWS) return table;
  const rows = WORST_FIRST.flatMap((wanted) => table.rows.filter(({ mark }) => mark === wanted));
  const kept = rows.slice(0, MOST_ROWS - 1);
  const more = { mark: rows[kept.length]?.mark ?? 'idle', cells: [`${rows.length - kept.length} more`] };
  return { ...table, rows: [...kept, more] };
}

/** A reviewer's first refusal is the protocol at work, so it is listed and is no dissent. */
function disagreementsIn(assessment: Assessment, all: Assessment[]): { text: string; isDissent: boolean }[] {
  const { author, reviewer, secondOpinions, disputes } = assessment;
  const { role, vote } = reviewer;
  const before = assessment.isUnchanged ? all[all.indexOf(assessment) - 1] : undefined;
  const earlierVote = before?.reviewer.vote;
  const [red] = redChecks(assessment);
  const found: { text: string; isDissent: boolean }[] = [];
  const add = (text: string, isDissent: boolean) => found.push({ text, isDissent });

  if (vote === 'pass' && red) add(`${role} approves, but ${red.command} is red`, true);
  if (before && vote === 'pass' && earlierVote === 'fail' && redChecks(before).length === 0) {
    add(`${role} approves the files that it refused in ${before.label}`, true);
  } else if (before && vote === 'fail' && earlierVote === 'pass') {
    add(`${role} refuses the files that it approved in ${before.label}`, false);
  } else if (before && vote === 'fail' && earlierVote === 'fail') {
    // An operator who has let this go on once is not stopped for it again.
    add(`${author.role} changed no file, and ${role} refuses again`, !before.isUnchanged);
  } else if (vote === 'fail' && author.isDone) add(`${author.role} says done, ${role} refuses`, false);

  for (const { role: other, passed } of secondOpinions) {
    if (vote === (passed ? 'fail' : 'pass'))
      add(`${other} ${passed ? 'approves' : 'refuses'}, unlike ${role}`, true);
  }
  for (const text of disputes) add(text, false);
  return found;
}

function verdictsIn({ part, author, checks, reviewer, secondOpinions }: Assessment): Item[] {
  const item = (id: string, cell: string, mark: Mark): Item => ({ id, text: id, cell, mark });
  const isGreen = checks.every(({ passed }) => passed);
  const redMark = redChecks({ checks }).length > 0 ? 'bad' : 'warning';
  return [
    part !== undefined && item('of', part, 'idle'),
    author.isDone === null
      ? item('author', '-', 'idle')
      : item('author', author.isDone ? 'done' : 'open', 'idle'),
    checks.length > 0 && item('checks', isGreen ? 'green' : 'red', isGreen ? 'good' : redMark),
    item(reviewer.role, reviewer.vote, VOTE_MARKS[reviewer.vote]),
    ...secondOpinions.map(({ role, passed }) =>
      item(role, passed ? 'pass' : 'fail', passed ? 'good' : 'bad'),
    ),
  ].filter((each) => each !== false);
}

/** A row has the mark of its latest cell, and none once a later assessment of the same work has left it out. */
function tableOf(title: string, shown: Assessment[], itemsOf: (assessment: Assessment) => Item[]): Table {
  const rows = new Map<string, { text: string; mark: Mark; part?: string; cells: string[] }>();
  for (const [column, assessment] of shown.entries()) {
    const { part } = assessment;
    for (const row of rows.values()) if (row.part === part) row.mark = 'idle';
    for (const { id, text, cell, mark } of itemsOf(assessment)) {
      const cells = rows.get(id)?.cells ?? shown.map(() => '-');
      rows.set(id, { text, mark, part, cells: cells.with(column, cell) });
    }
  }
  return {
    title,
    columns: shown.map(({ label }) => label),
    rows: [...rows.values()].map(({ text, mark, cells }) => ({ mark, cells: [shortened(text), ...cells] })),
  };
}

function shortened(text: string): string {
  const characters = [...oneLine(text)];
  return characters.length > LONGEST_TEXT
    ? `${characters.slice(0, LONGEST_TEXT - 1).join('')}…`
    : characters.join('');
}
