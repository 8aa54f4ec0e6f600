import { bindings } from '../../keymap.ts';
import { glyph, tone } from '../../style/tone.ts';
import { exactly, wrap } from '../../style/width.ts';
import type { ViewPage } from './content.ts';

const KEY_WIDTH = 14;

export function helpPage(width: number): ViewPage {
  const entry = (key: string, text: string): string[] =>
    wrap(text, width, exactly(tone.accent(key), KEY_WIDTH));
  const groups = [...new Set(bindings.map(({ group }) => group))].flatMap((name) => [
    tone.strong(name),
    ...bindings.filter(({ group }) => group === name).flatMap(({ shown, help }) => entry(shown, help)),
    '',
  ]);
  const signs = [
    tone.strong('Signs'),
    ...entry(`${glyph.working} ♥ 3s`, 'At work; its last sign of life was 3 seconds ago'),
    ...entry(glyph.quiet, 'Quiet for a while, or waiting out a rate limit'),
    ...entry(glyph.warning, 'Stalled, blocked or without a result. That is never a verdict'),
    ...entry(`${glyph.pass} ${glyph.fail}`, 'Done or passed; failed, or under its floor'),
  ];
  return { title: 'Help', lines: [...groups, ...signs] };
}
