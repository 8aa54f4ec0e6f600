import { Box, type BoxProps, type DOMElement } from 'ink';
import { createContext, type ReactNode, useContext, useLayoutEffect, useRef } from 'react';
import type { TextBlock } from './chrome.ts';
import type { Compositor } from './compositor.ts';
import type { Rect } from './grid.ts';
import type { PaneView } from './pane-region.ts';

export const CompositorContext = createContext<Compositor | null>(null);
const InOverlay = createContext(false);

/**
 * A box that the compositor fills with lines. Ink's own `Text` takes some 100 ms for a full screen, and keeps
 * every string that it has measured for ever.
 */
export function TextCells({ lines, redraw, width }: Omit<TextBlock, 'rect'> & { width: number }): ReactNode {
  const compositor = useContext(CompositorContext);
  const isInOverlay = useContext(InOverlay);
  const box = useRef<DOMElement>(null);
  useLayoutEffect(() => compositor?.addText({ lines, redraw, rect: () => rectOf(box.current) }, isInOverlay));
  return <Box ref={box} width={width} height={lines.length} flexShrink={0} />;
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
    <Box ref={element} position="absolute" {...box}>
      <InOverlay value>{children}</InOverlay>
    </Box>
  );
}

/** Ink measures no positions, so the offsets are summed up the tree. */
function rectOf(element: DOMElement | null): Rect {
  const layout = element?.yogaNode?.getComputedLayout();
  const rect = { x: 0, y: 0, cols: layout?.width ?? 0, rows: layout?.height ?? 0 };
  for (let node = element ?? undefined; node?.yogaNode; node = node.parentNode) {
    rect.x += node.yogaNode.getComputedLeft();
    rect.y += node.yogaNode.getComputedTop();
  }
  return rect;
}
