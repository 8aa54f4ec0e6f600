import type { Cockpit } from '../../cockpit/cockpit.ts';
import { ACTIONS, bindingOf } from '../../keymap.ts';
import { glyph, tone } from '../../style/tone.ts';
import { exactly, paragraphs, sideBySide, wrap } from '../../style/width.ts';
import type { ViewPage } from './page.ts';

const KEY_WIDTH = 13;
const NARROWEST_COLUMN = 70;

export function helpPage({ keymap, playback }: Cockpit, fullWidth: number): ViewPage {
  const hasTwoColumns = fullWidth >= 2 * NARROWEST_COLUMN;
  const width = hasTwoColumns ? Math.floor(fullWidth / 2) - 2 : fullWidth;
  const entry = (key: string, text: string): string[] =>
    wrap(text, width, exactly(tone.accent(key), KEY_WIDTH));
  const names = new Set([
    ...(playback ? ['Replay'] : []),
    ...ACTIONS.map((action) => bindingOf(action).group),
  ]);
  names.delete(playback ? 'Run' : 'Replay');

  const groups = [...names].map((name) => [
    tone.strong(name),
    ...ACTIONS.filter((action) => bindingOf(action).group === name).flatMap((action) =>
      entry(keymap.labels(action).join(' '), bindingOf(action).help),
    ),
  ]);
  const mouse = [
    tone.strong('Mouse'),
    ...entry('click', 'Choose a pane, a turn, a file or a line; on the scores, open the inspector'),
    ...entry('wheel, drag', 'Scroll; copy from a pane. With Shift, your terminal selects as usual'),
  ];
  const signs = [
    tone.strong('Signs'),
    ...entry(`${glyph.working} ${glyph.heartbeat} 3s`, 'At work; its last sign of life was 3 seconds ago'),
    ...entry(glyph.quiet, 'Quiet for a while, or waiting out a rate limit'),
    ...entry(glyph.warning, 'Stalled, blocked or without a result. That is never a verdict'),
    ...entry(`${glyph.pass} ${glyph.fail}`, 'Done or passed; failed, or under its floor'),
  ];
  const blocks = [...groups, mouse, signs];
  if (!hasTwoColumns) return { title: 'Help', rows: paragraphs(blocks) };
  return {
    title: 'Help',
    rows: sideBySide([paragraphs(blocks.slice(0, 3)), paragraphs(blocks.slice(3))], width, '    '),
  };
}
