import type { ReactNode } from 'react';
import { type Piece, spread, widthOf } from '../style/width.ts';
import { Block } from './block.tsx';
import { hasLive, piecesOf, styled } from './text.tsx';

interface LineProps {
  /** What stands at the right edge. */
  right?: ReactNode;
  /** What stands between two pieces. */
  separator?: string;
  children?: ReactNode;
}

/** One row of text. When it is too long, the `Text` with the lowest `rank` goes, and at last the left end is cut. */
export function Line({ children, right, separator = '' }: LineProps): ReactNode {
  return (
    <Block
      height={1}
      isLive={hasLive([children, right])}
      line={(_, { cols }) => fitted(ranked(children), ranked(right), separator, cols)}
    />
  );
}

function ranked(node: ReactNode): Piece[] {
  return piecesOf(node)
    .map((piece) => ({
      text: styled(piece),
      rank: (typeof piece === 'string' ? null : piece.props.rank) ?? Infinity,
    }))
    .filter(({ text }) => text !== '');
}

function fitted(left: Piece[], right: Piece[], separator: string, width: number): string {
  const [start = '', end = ''] = [left, right].map((side) => side.map(({ text }) => text).join(separator));
  const all = [...left, ...right];
  const lowest = Math.min(...all.map(({ rank }) => rank));
  const needed = widthOf(start) + (end === '' ? 0 : widthOf(end) + Math.max(1, separator.length));
  if (needed <= width || lowest === Infinity || all.length === 1)
    return end === '' ? start : spread(start, end, width);
  const dropped = all.findLast(({ rank }) => rank === lowest);
  const kept = (side: Piece[]): Piece[] => side.filter((piece) => piece !== dropped);
  // The gap that led up to a piece means nothing once it is the first.
  const [first, ...rest] = kept(left);
  const remaining =
    first && dropped === left[0] ? [{ ...first, text: first.text.trimStart() }, ...rest] : kept(left);
  return fitted(
    remaining.filter(({ text }) => text !== ''),
    kept(right),
    separator,
    width,
  );
}
