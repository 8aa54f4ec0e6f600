import { Box, type DOMElement } from 'ink';
import { type ReactNode, useRef } from 'react';
import { rectOf } from '../paint/placement.ts';
import { useActions, useClick } from '../state/mounted.ts';
import { DIVIDER_WIDTH, Divider } from './columns.tsx';
import { Line } from './line.tsx';
import { Column, useRoom } from './room.tsx';
import { Pointer, useKeyLabel } from './signs.tsx';
import { Text } from './text.tsx';

/** In less room, a line above the page stands in for the list. */
const NARROWEST_WITH_LIST = 106;
const LIST_WIDTHS = { least: 28, most: 44 };

interface TabListProps<Item> {
  items: readonly Item[];
  chosen: number;
  onChoose(index: number): void;
  /** These are called only for the items on screen. The note stands at the right. */
  label(item: Item): ReactNode;
  note?(item: Item): ReactNode;
}

/** A list beside the page of its chosen item. Tab and a click choose another. */
export function Tabs<Item>({ children, ...list }: TabListProps<Item> & { children: ReactNode }): ReactNode {
  const { cols, rows } = useRoom();
  const { items, chosen, onChoose, label } = list;
  const nextKey = useKeyLabel('next');
  const after = (step: number): number => (chosen + step + items.length) % items.length;
  useActions({ next: () => onChoose(after(1)), previous: () => onChoose(after(-1)) });

  const hasList = cols >= NARROWEST_WITH_LIST;
  const listWidth = Math.min(LIST_WIDTHS.most, Math.max(LIST_WIDTHS.least, Math.floor((cols + 4) / 5)));
  const next = items.length > 1 && (
    <>
      <Text tone="accent">{nextKey}</Text> {label(items[after(1)] as Item)}
    </>
  );
  return (
    <Box height={rows}>
      {hasList && <TabList {...list} width={listWidth} />}
      {hasList && <Divider />}
      <Column width={hasList ? cols - listWidth - DIVIDER_WIDTH : cols} height={rows}>
        {!hasList && (
          <Line right={next}>
            <Text tone="faint">
              {chosen + 1} of {items.length}
            </Text>
          </Line>
        )}
        {children}
      </Column>
    </Box>
  );
}

function TabList<Item>({
  items,
  chosen,
  onChoose,
  label,
  note,
  width,
}: TabListProps<Item> & { width: number }): ReactNode {
  const element = useRef<DOMElement>(null);
  const { rows } = useRoom();
  // The chosen item is kept in the middle.
  const first = Math.max(0, Math.min(chosen - Math.floor(rows / 2), items.length - rows));
  useClick({
    rect: () => rectOf(element.current),
    onClick: (row) => first + row < items.length && onChoose(first + row),
  });
  return (
    <Box ref={element} flexDirection="column" width={width} flexShrink={0}>
      {items.slice(first, first + rows).map((item, slot) => (
        <Line key={slot} right={note?.(item)}>
          <Pointer isOn={first + slot === chosen} /> <Text bold={first + slot === chosen}>{label(item)}</Text>
        </Line>
      ))}
    </Box>
  );
}
