import { plain } from '../../src/reports/plain.ts';
import { glyph, tone } from '../style/tone.ts';
import { clip, wrap } from '../style/width.ts';
import { type Dialog, itemKey, type Menu } from './dialog.ts';
import type { Field } from './field.ts';

const MOST_FIELD_LINES = 8;

/** The inside of a dialog. When it is too tall, the part being worked on stays and the introduction goes. */
export function dialogLines(dialog: Dialog, width: number, height: number): string[] {
  const controls =
    dialog.kind === 'menu'
      ? menuLines(dialog, width, height)
      : fieldLines(dialog.field, width, Math.min(height, MOST_FIELD_LINES));
  const room = height - controls.length - 1;
  const intro =
    dialog.intro === '' || room <= 0 ? [] : [...wrap(plain(dialog.intro), width).slice(0, room), ''];
  return [...intro, ...controls];
}

export function menuLines(
  { items, selected }: Pick<Menu, 'items' | 'selected'>,
  width: number,
  height: number,
): string[] {
  const first = Math.max(0, selected - height + 1);
  return items.slice(first, first + height).map((item, offset) => {
    const index = first + offset;
    const pointer = index === selected ? tone.accent(glyph.pointer) : ' ';
    const label = plain(item.label);
    if (item.disabled) {
      return clip(`${pointer} ${tone.faint(`${itemKey(item, index)}  ${label}: ${item.disabled}`)}`, width);
    }
    return clip(
      `${pointer} ${tone.accent(itemKey(item, index))}  ${index === selected ? tone.strong(label) : label}`,
      width,
    );
  });
}

export function fieldLines(
  { before, after }: Field,
  width: number,
  height: number,
  lead: string = glyph.pointer,
): string[] {
  // Only what is near the cursor is laid out, however much was pasted.
  const reach = width * height;
  const [, atCursor = ' ', rest = ''] = /^([^\n])?(.*)$/su.exec(after.slice(0, reach)) ?? [];
  // Wrapping would trim a space at the end of a line, and the cursor with it.
  const cursor = tone.inverse(atCursor === ' ' ? '\u2800' : atCursor);
  const lines = wrap(before.slice(-reach) + cursor + rest, width, `${tone.accent(lead)} `);
  const cursorLine = lines.findIndex((line) => line.includes(cursor));
  const first = Math.max(0, cursorLine - height + 1);
  return lines.slice(first, first + height);
}
