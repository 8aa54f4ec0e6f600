import { Box, type BoxProps, type DOMElement } from 'ink';
import { createContext, type ReactNode, useContext, useLayoutEffect, useRef } from 'react';
import type { Compositor, PaneRegion } from './compositor.ts';
import type { Rect } from './grid.ts';

export const CompositorContext = createContext<Compositor | null>(null);

/** An empty box that the compositor fills with a pane. Pane output never enters React. */
export function PaneCells({ pane, topLine, hasCursor, marks }: PaneRegion): ReactNode {
  const compositor = useContext(CompositorContext);
  const box = useRef<DOMElement>(null);
  useLayoutEffect(
    () => compositor?.add({ kind: 'pane', pane, topLine, hasCursor, marks, rect: () => rectOf(box.current) }),
    [compositor, pane, topLine, hasCursor, marks],
  );
  return <Box ref={box} flexGrow={1} />;
}

/** A box whose lines the compositor can draw again, for a fraction of what a frame of Ink's costs. */
export function Retouched({ draw, children }: { draw(): string[]; children: ReactNode }): ReactNode {
  const compositor = useContext(CompositorContext);
  const box = useRef<DOMElement>(null);
  useLayoutEffect(
    () => compositor?.add({ kind: 'live', draw, rect: () => rectOf(box.current) }),
    [compositor, draw],
  );
  return (
    <Box ref={box} flexShrink={0}>
      {children}
    </Box>
  );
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
  useLayoutEffect(
    () => compositor?.add({ kind: 'overlay', rect: () => rectOf(element.current) }),
    [compositor],
  );
  return (
    <Box ref={element} position="absolute" {...box}>
      {children}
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
