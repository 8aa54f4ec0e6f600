import type { RunState, Turn } from '../../../src/engine/state/state.ts';
import type { Vitals } from '../../../src/engine/state/status.ts';
import { nameOf, score } from '../../../src/reports/facts.ts';
import { oneLine } from '../../../src/reports/plain.ts';
import type { Cockpit } from '../../cockpit/cockpit.ts';
import type { Entry, InspectorView } from '../../store.ts';
import { glyph, mark, tone } from '../../style/tone.ts';
import { sideBySide, spread } from '../../style/width.ts';
import { overviewLines } from './overview.ts';
import type { ListItem, ViewPage } from './page.ts';
import { reasoning } from './reasoning.ts';
import { turnPartRows } from './turn-part.ts';

export const PARTS: InspectorView['part'][] = ['reasoning', 'brief', 'result', 'output'];

export function inspectorPage(cockpit: Cockpit, view: InspectorView, width: number): ViewPage {
  const { state } = cockpit;
  const title = titleOf(state, view);
  if (view.beside) return { title, rows: comparison(state, [view, view.beside], width) };
  const turn = turnOf(state, view);
  if (!turn) return { title, rows: overviewLines(state, view.iteration, width) };

  const tabs = PARTS.map((part) => (part === view.part ? tone.strong(`[${part}]`) : tone.faint(` ${part} `)));
  const above = [spread(tabs.join(' '), tone.faint(`${turn.role}, turn ${turn.number}`), width), ''];
  if (view.part !== 'reasoning')
    return { title, above, rows: turnPartRows(cockpit.archive, turn, view.part, width) };
  const { lines, stops } = reasoning(state, turn, width, view.finding);
  return { title, above, rows: lines, stops };
}

/** The iteration as a whole, then each of its turns. */
export function inspectorList(state: RunState, view: InspectorView, vitals: Vitals): ListItem[] {
  const turns = turnsIn(state, view.iteration);
  const gate = state.iterations[view.iteration - 1]?.gate;
  const item = (turn: number | null, label: string, note: string): ListItem => ({
    label,
    note,
    isChosen: turn === view.turn,
    view: () => ({ ...view, turn, finding: 0, scroll: 0 }),
  });
  const hasOneJob = (role: string): boolean =>
    new Set(turns.flatMap((turn) => (turn.role === role ? turn.job : []))).size === 1;
  return [
    item(null, 'overview', gate ? mark(gate.passed) : ''),
    ...turns.map((turn) =>
      item(
        turn.number,
        hasOneJob(turn.role) ? turn.role : `${turn.role} ${tone.faint(turn.job)}`,
        standing(state, turn, vitals),
      ),
    ),
  ];
}

export function turnOf({ turns }: RunState, { turn }: Entry): Turn | undefined {
  return turn === null ? undefined : turns[turn - 1];
}

/** A jury's turns begin in any order, so those that began together stand in the order of their panes. */
export function turnsIn({ turns, seats }: RunState, iteration: number): Turn[] {
  const own = turns.filter((turn) => turn.iteration === iteration);
  const place = ({ role }: Turn): number => seats.findIndex((seat) => seat.role === role);
  const stageOf = (turn: Turn | undefined): string | undefined => turn && seats[place(turn)]?.stage;
  const runs: Turn[][] = [];
  for (const [index, turn] of own.entries()) {
    if (stageOf(turn) !== stageOf(own[index - 1])) runs.push([]);
    runs.at(-1)?.push(turn);
  }
  return runs.flatMap((run) => run.sort((first, second) => place(first) - place(second)));
}

function titleOf(state: RunState, { iteration, beside }: InspectorView): string {
  const record = state.iterations[iteration - 1];
  if (!record) return 'Verdicts';
  const label = record.label ? `, ${oneLine(record.label.name)}` : '';
  const other = beside && beside.iteration !== iteration ? ` beside iteration ${beside.iteration}` : '';
  return `Verdicts · iteration ${iteration}${label}${record.abandoned ? ' (abandoned)' : ''}${other}`;
}

function comparison(state: RunState, entries: Entry[], width: number): string[] {
  const half = Math.floor((width - 3) / 2);
  const columns = entries.map((entry) => {
    const turn = turnOf(state, entry);
    const record = state.iterations[entry.iteration - 1];
    const lines = turn
      ? reasoning(state, turn, half, null).lines
      : overviewLines(state, entry.iteration, half);
    return [tone.accent(record ? oneLine(nameOf(record)) : ''), ...lines];
  });
  return sideBySide(columns, half, tone.faint(` ${glyph.box.vertical} `));
}

function standing(state: RunState, turn: Turn, vitals: Vitals): string {
  const { review } = turn;
  if (turn.state === 'running') return tone.accent(vitals.turns[turn.role] ? glyph.working : '');
  if (turn.state === 'failed') return tone.attention(`${glyph.warning} no result`);
  if (state.steps.get(turn.key)?.turn !== turn && !state.iterations[turn.iteration - 1]?.abandoned)
    return tone.faint('set aside');
  if (!review?.vote) return '';
  return `${review.score === null ? '' : `${score(review.score)} `}${mark(review.vote === 'pass')}`;
}
