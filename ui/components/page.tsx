import { stripVTControlCharacters } from 'node:util';
import { Box, type DOMElement } from 'ink';
import { createContext, type ReactNode, use, useRef, useState } from 'react';
import type { TextBlock } from '../paint/chrome.ts';
import type { Rect } from '../paint/grid.ts';
import { rectOf } from '../paint/placement.ts';
import { useMember } from '../state/mounted.ts';
import { useUi } from '../state/ui.ts';
import { widthOf } from '../style/width.ts';
import { PageBlocks, Query } from './block.tsx';
import { Column, useRoom } from './room.tsx';
import { Pointer } from './signs.tsx';
import { Text } from './text.tsx';
import { useViewport } from './viewport.ts';

const POINTER_WIDTH = 2;

interface Choosable {
  rect(): Rect;
  isChosen: boolean;
  choose(): void;
}

const Choosables = createContext<Set<Choosable> | undefined>(undefined);

/** Content of any layout that fills the rest of a view, and scrolls. All of it is rendered: for thousands of rows, use `List`. */
export function Page({ gap = 0, children }: { gap?: number; children: ReactNode }): ReactNode {
  const element = useRef<DOMElement>(null);
  const content = useRef<DOMElement>(null);
  const [blocks] = useState(() => new Set<TextBlock>());
  const [choosables] = useState(() => new Set<Choosable>());
  const first = useUi(({ scroll }) => scroll);
  const query = useUi(({ search }) => search?.query ?? '');
  let text: string[] | undefined;
  useViewport(element, {
    length: () => content.current?.yogaNode?.getComputedHeight() ?? 0,
    textAt(row) {
      text ??= textOf(blocks, rectOf(content.current));
      return text[row] ?? '';
    },
    stops: () =>
      [...choosables]
        .map(({ rect, ...rest }) => ({ ...rest, row: rect().y - rectOf(content.current).y }))
        .sort((one, other) => one.row - other.row),
  });
  return (
    <Box ref={element} flexGrow={1}>
      <Box
        ref={content}
        position="absolute"
        flexDirection="column"
        width="100%"
        marginTop={-first}
        rowGap={gap}
      >
        <PageBlocks value={blocks}>
          <Choosables value={choosables}>
            <Query value={query}>{children}</Query>
          </Choosables>
        </PageBlocks>
      </Box>
    </Box>
  );
}

interface ChoiceProps {
  isChosen: boolean;
  onChoose(): void;
  children: ReactNode;
}

/** A part of a page that the arrows and a click can choose. The page keeps the chosen one on screen. */
export function Choice({ isChosen, onChoose, children }: ChoiceProps): ReactNode {
  const element = useRef<DOMElement>(null);
  const { cols } = useRoom();
  useMember(use(Choosables), { rect: () => rectOf(element.current), isChosen, choose: onChoose });
  return (
    <Box ref={element} flexShrink={0}>
      <Text width={POINTER_WIDTH}>
        <Pointer isOn={isChosen} />
      </Text>
      <Column width={cols - POINTER_WIDTH}>{children}</Column>
    </Box>
  );
}

/** The rows of a page as plain text, with each block where it is on the screen. */
function textOf(blocks: Set<TextBlock>, page: Rect): string[] {
  const rows: string[] = [];
  const placed = [...blocks].map(({ line, place }) => ({ line, rect: place().rect }));
  for (const { line, rect } of placed.sort((one, other) => one.rect.x - other.rect.x)) {
    for (let offset = 0; offset < rect.rows; offset++) {
      const row = rect.y - page.y + offset;
      const before = rows[row] ?? '';
      const gap = ' '.repeat(Math.max(0, rect.x - page.x - widthOf(before)));
      rows[row] = before + gap + stripVTControlCharacters(line(offset, rect));
    }
  }
  return rows;
}
