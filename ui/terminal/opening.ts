import { configPlaceOf } from '../../src/config/preferences.ts';
import type { Plan } from '../../src/engine/plan.ts';
import type { Seat } from '../../src/engine/vocabulary.ts';
import type { Size } from '../../src/host/screen.ts';
import { oneLine } from '../../src/reports/plain.ts';
import { PageOutput } from '../pages/terminal/output.ts';
import { dressFor, usablePreferences } from '../preferences.ts';
import { glyph, tone } from '../style/tone.ts';
import { clip, exactly, spread } from '../style/width.ts';
import type { Tty } from './tty.ts';

/** The header and an empty line above, and two lines below for what is being waited for. */
const OTHER_ROWS = 4;
const SHORTEST_PANE = 3;

/** Paints the first frame of a new run from its plan, while its host starts. It loads neither React nor Ink. */
export async function paintOpening(tty: Tty, plan: Plan, id: string): Promise<void> {
  dressFor(tty.info, usablePreferences(configPlaceOf(plan)).preferences);
  const output = new PageOutput(tty);
  output.write(openingLines(plan, id, tty.info.size).join('\n'));
  await new Promise(setImmediate);
  output.close();
}

function openingLines({ protocol, seats, task }: Plan, id: string, { cols, rows }: Size): string[] {
  const title = (seat: Seat): string => {
    const player = oneLine([seat.agent, seat.model ?? ''].join(' '));
    return `${tone.accent(String(seats.indexOf(seat) + 1))} ${tone.strong(seat.role)}${tone.faint(` · ${player}`)}`;
  };
  const first = seats.find(({ part }) => part === 'author') ?? (seats[0] as Seat);
  const others = seats
    .filter((seat) => seat !== first)
    .slice(0, Math.max(0, rows - OTHER_ROWS - SHORTEST_PANE));
  const height = Math.max(SHORTEST_PANE, rows - OTHER_ROWS - others.length);
  return [
    ` ${tone.strong('enbanc')} · ${protocol} · ${id}   ${tone.accent(`${glyph.working} starting`)}`,
    '',
    ...paneLines(title(first), tone.faint(oneLine(task, cols)), { cols, rows: height }),
    ...others.map((seat) => `  ${title(seat)}`),
  ].map((line) => clip(line, cols));
}

function paneLines(title: string, text: string, { cols, rows }: Size): string[] {
  const box = glyph.heavyBox;
  const inner = Math.max(0, cols - 2);
  const side = tone.accent(box.vertical);
  const inside = (line: string): string => side + exactly(line, inner) + side;
  return [
    tone.accent(box.topLeft) +
      spread(` ${title} `, '', inner, tone.accent(box.horizontal)) +
      tone.accent(box.topRight),
    inside(` ${text}`),
    ...Array<string>(rows - SHORTEST_PANE).fill(inside('')),
    tone.accent(box.bottomLeft + box.horizontal.repeat(inner) + box.bottomRight),
  ];
}
