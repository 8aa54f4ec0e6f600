import { useLayoutEffect } from 'react';
import type { Rect } from '../paint/grid.ts';
import type { ViewReader } from './reader.ts';

type Handlers = Record<string, () => void>;

export interface ClickTarget {
  rect(): Rect;
  /** `row` is counted from the target's top. */
  onClick(row: number): void;
}

// What the components on screen offer to keys and to the mouse.
const handlers = new Set<Handlers>();
const readers = new Set<ViewReader>();
const clickTargets = new Set<ClickTarget>();

/** Has a component take some actions, by their names, for as long as it is there. */
export function useActions(own: Handlers): void {
  useMember(handlers, own);
}

export function useReader(reader: ViewReader): void {
  useMember(readers, reader);
}

export function useClick(target: ClickTarget): void {
  useMember(clickTargets, target);
}

export function mountedHandler(action: string): (() => void) | undefined {
  return [...handlers].find((each) => action in each)?.[action];
}

export function mountedReader(): ViewReader | undefined {
  return [...readers].at(-1);
}

export function mountedClickTargets(): ClickTarget[] {
  return [...clickTargets];
}

/** Keeps the latest render's value in a set, until the component goes. */
export function useMember<Value>(set: Set<Value> | undefined, value: Value): void {
  useLayoutEffect(() => {
    set?.add(value);
    return () => void set?.delete(value);
  });
}
