import { stripVTControlCharacters } from 'node:util';
import type { ReactNode } from 'react';
import type { Cockpit } from '../../cockpit/cockpit.ts';
import { bodySize } from '../../cockpit/layout.ts';
import { matchesIn } from '../../cockpit/reading/matches.ts';
import type { View } from '../../store.ts';
import { glyph, tone } from '../../style/tone.ts';
import { exactly, spread } from '../../style/width.ts';
import { Frame, Lines } from '../frame.tsx';
import { firstListed, viewContent } from './content.ts';
import type { ListItem } from './page.ts';

export function ViewFrame({ cockpit, view }: { cockpit: Cockpit; view: View }): ReactNode {
  const size = bodySize(cockpit.ui.size);
  const {
    title,
    rows,
    above = [],
    below = [],
    list,
    listWidth,
    width,
    room,
    first,
  } = viewContent(cockpit, view);
  const count = Math.min(room, rows.length - first);
  const shown = Array.from({ length: count }, (_, offset) =>
    withMatches(rows.at(first + offset) ?? '', cockpit.ui.search?.query),
  );
  const page = [...above, ...shown, ...below];
  const height = size.rows - 2;
  const lines =
    listWidth > 0 ? besideList(list, listWidth, page, height) : [...listLine(cockpit, list, width), ...page];
  return (
    <Frame
      size={size}
      heading={() => ({ title: tone.strong(title) })}
      note={rows.length > room ? `${first + 1}-${first + count} of ${rows.length}` : ''}
      color={view.kind === 'inbox' ? tone.attention : tone.accent}
    >
      <Lines lines={lines.slice(0, height).map((line) => ` ${line}`)} width={size.cols - 2} />
    </Frame>
  );
}

function besideList(list: ListItem[], width: number, page: string[], height: number): string[] {
  const first = firstListed(list, height);
  return Array.from({ length: height }, (_, row) => {
    const item = list[first + row];
    return `${exactly(item ? itemLine(item, width) : '', width)} ${tone.faint(glyph.box.vertical)} ${page[row] ?? ''}`;
  });
}

function itemLine({ label, note, isChosen }: ListItem, width: number): string {
  return spread(isChosen ? `${tone.accent(glyph.pointer)} ${tone.strong(label)}` : `  ${label}`, note, width);
}

function listLine({ keymap }: Cockpit, list: ListItem[], width: number): string[] {
  const index = list.findIndex(({ isChosen }) => isChosen);
  const following = list[(index + 1) % list.length];
  if (!following) return [];
  const next = list.length > 1 ? `${tone.accent(keymap.label('next'))} ${following.label}` : '';
  return [spread(tone.faint(`${index + 1} of ${list.length}`), next, width)];
}

/** A row with a match gives up its colours, so that the match is all that stands out. */
function withMatches(row: string, query = ''): string {
  const text = stripVTControlCharacters(row);
  const starts = matchesIn(text, query);
  if (starts.length === 0) return row;
  const pieces = starts.map(
    (start, index) =>
      tone.inverse(text.slice(start, start + query.length)) +
      text.slice(start + query.length, starts[index + 1]),
  );
  return text.slice(0, starts[0]) + pieces.join('');
}
