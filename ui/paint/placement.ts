import type { DOMElement } from 'ink';
import type { Rect } from './grid.ts';

export interface Placement {
  rect: Rect;
  /** The part that is inside every box around it. Nothing is cut on the left. */
  shown: Rect;
}

/** Where Ink has put a box. It measures no positions, so the offsets are summed up the tree. */
export function rectOf(element: DOMElement | null): Rect {
  const layout = element?.yogaNode?.getComputedLayout();
  const rect = { x: 0, y: 0, cols: layout?.width ?? 0, rows: layout?.height ?? 0 };
  for (let node = element ?? undefined; node?.yogaNode; node = node.parentNode) {
    rect.x += node.yogaNode.getComputedLeft();
    rect.y += node.yogaNode.getComputedTop();
  }
  return rect;
}

export function placementOf(element: DOMElement | null): Placement {
  const at = { x: 0, y: 0 };
  // The edges are counted from the box's own corner.
  let [top, right, bottom] = [0, Infinity, Infinity];
  // Ink's root has no height, and so must cut nothing.
  for (let node = element ?? undefined; node?.yogaNode && node.parentNode; node = node.parentNode) {
    const { yogaNode } = node;
    top = Math.max(top, -at.y);
    right = Math.min(right, yogaNode.getComputedWidth() - at.x);
    bottom = Math.min(bottom, yogaNode.getComputedHeight() - at.y);
    at.x += yogaNode.getComputedLeft();
    at.y += yogaNode.getComputedTop();
  }
  const own = element?.yogaNode;
  const rect = { ...at, cols: own?.getComputedWidth() ?? 0, rows: own?.getComputedHeight() ?? 0 };
  const shown = {
    x: at.x,
    y: at.y + top,
    cols: Math.min(right, rect.cols),
    rows: Math.min(bottom, rect.rows) - top,
  };
  return { rect, shown };
}

export function contains(rect: Rect, { x, y }: { x: number; y: number }): boolean {
  return x >= rect.x && x < rect.x + rect.cols && y >= rect.y && y < rect.y + rect.rows;
}
