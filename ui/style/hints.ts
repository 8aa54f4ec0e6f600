import { tone } from './tone.ts';
import { joinFitting } from './width.ts';

export interface Hint {
  key: string;
  label: string;
  /** Higher ranks stay longer on a narrow screen. */
  rank?: number;
}

/** A line that says what keys do. */
export function hintLine(hints: Hint[], width: number): string {
  const pieces = hints.map(({ key, label, rank = 0 }) => ({ text: `${tone.accent(key)} ${label}`, rank }));
  return ` ${joinFitting(pieces, width < 100 ? '  ' : '   ', width - 1)}`;
}
