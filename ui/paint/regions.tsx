import { Box, type BoxProps, type DOMElement } from 'ink';
import { createContext, type ReactNode, useContext, useLayoutEffect, useRef } from 'react';
import type { TextBlock } from './chrome.ts';
import type { Compositor } from './compositor.ts';
import type { PaneView } from './pane-region.ts';
import { rectOf } from './placement.ts';

export const CompositorContext = createContext<Compositor | null>(null);
const InOverlay = createContext(false);

/** Has the compositor draw a block of text, for as long as the component is there. */
export function useTextBlock(block: TextBlock): void {
  const compositor = useContext(CompositorContext);
  const isInOverlay = useContext(InOverlay);
  useLayoutEffect(() => compositor?.addText(block, isInOverlay));
}

/** A box that the compositor fills with a pane. Pane output never enters React. */
export function PaneCells({ pane, topLine, hasCursor, marks }: PaneView): ReactNode {
  const compositor = useContext(CompositorContext);
  const box = useRef<DOMElement>(null);
  useLayoutEffect(
    () => compositor?.addPane({ pane, topLine, hasCursor, marks, rect: () => rectOf(box.current) }),
    [compositor, pane, topLine, hasCursor, marks],
  );
  return <Box ref={box} flexGrow={1} />;
}

export function WindowTitle({ text }: { text: string }): ReactNode {
  const compositor = useContext(CompositorContext);
  useLayoutEffect(() => compositor?.setTitle(text), [compositor, text]);
  return null;
}

/** A box that shows above the panes. */
export function Overlay({ children, ...box }: BoxProps & { children: ReactNode }): ReactNode {
  const compositor = useContext(CompositorContext);
  const element = useRef<DOMElement>(null);
  useLayoutEffect(() => compositor?.addOverlay(() => rectOf(element.current)), [compositor]);
  return (
    <Box ref={element} flexShrink={0} {...box}>
      <InOverlay value>{children}</InOverlay>
    </Box>
  );
}
