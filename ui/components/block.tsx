import { Box, type BoxProps, type DOMElement } from 'ink';
import { createContext, type ReactNode, use, useRef } from 'react';
import type { TextBlock } from '../paint/chrome.ts';
import { placementOf } from '../paint/placement.ts';
import { useTextBlock } from '../paint/regions.tsx';
import { useMember } from '../state/mounted.ts';
import { withMatches } from '../style/matches.ts';

/** What a list or a page is being searched for. */
export const Query = createContext('');
/** The blocks of a page, from which it works out its text. */
export const PageBlocks = createContext<Set<TextBlock> | undefined>(undefined);

type BlockProps = BoxProps & Pick<TextBlock, 'line' | 'caret'> & { isLive?: boolean };

/**
 * A box that the compositor fills with lines. All text is drawn by one: Ink's own `Text` takes some 100 ms for a
 * full screen, and keeps every string that it has measured for ever.
 */
export function Block({ line, caret, isLive = false, ...box }: BlockProps): ReactNode {
  const element = useRef<DOMElement>(null);
  const query = use(Query);
  const block: TextBlock = {
    place: () => placementOf(element.current),
    line: query === '' ? line : (row, size) => withMatches(line(row, size), query),
    caret,
    isLive,
  };
  useTextBlock(block);
  useMember(use(PageBlocks), block);
  return <Box ref={element} flexShrink={0} {...box} />;
}
