import { Fragment, isValidElement, type ReactElement, type ReactNode, useMemo } from 'react';
import { type ToneName, tone } from '../style/tone.ts';
import { alignRight, clip, exactly, widthOf, wrap } from '../style/width.ts';
import { Block } from './block.tsx';
import { useRoom } from './room.tsx';

export interface TextProps {
  tone?: ToneName;
  bold?: boolean;
  /** Exactly this many columns, as a cell of a table has. */
  width?: number;
  align?: 'left' | 'right';
  /** In a `Line`: it may be left out when room is short, and the lowest rank goes first. */
  rank?: number;
  /** Of the outermost `Text`: it wraps, where it would be cut. */
  wrap?: boolean;
  /** It wraps behind this, such as a bullet. */
  lead?: ReactNode;
  /** The most rows that it wraps to. */
  maxRows?: number;
  /**
   * Strings, `Text`, and components that give those from their props alone, with no hook.
   * What an agent or a user wrote goes through `plain` or `oneLine` first.
   */
  children?: ReactNode;
}

/** Styled text. It stands in for Ink's `Text`, which draws nothing in the cockpit. */
export function Text(props: TextProps): ReactNode {
  const { cols } = useRoom();
  const { maxRows = Infinity } = props;
  const text = styledText(props);
  const lead = styled(props.lead);
  const wraps = props.wrap || lead !== '';
  const lines = useMemo(
    () => (wraps ? atMost(wrap(text, cols, lead), maxRows, cols) : text.split('\n')),
    [text, cols, lead, wraps, maxRows],
  );
  const width = wraps ? cols : lines.reduce((widest, line) => Math.max(widest, widthOf(line)), 0);
  return (
    <Block
      width={Math.min(width, cols)}
      minHeight={lines.length}
      flexShrink={1}
      line={(row) => lines[row] ?? ''}
    />
  );
}

/** A part of a `Line` or of a frame's edge that is drawn again each second, with no render. It is for clocks. */
export function Live({ children }: { children(): ReactNode }): ReactNode {
  return children();
}

/** Inline content as a string, with its styles. */
export function styled(node: ReactNode): string {
  return piecesOf(node)
    .map((piece) => (typeof piece === 'string' ? piece : styledText(piece.props)))
    .join('');
}

/** The strings and the outermost `Text` of inline content. */
export function piecesOf(node: ReactNode, onLive?: () => void): (string | ReactElement<TextProps>)[] {
  if (typeof node === 'string' || typeof node === 'number') return [String(node)];
  if (Array.isArray(node)) return node.flatMap((child) => piecesOf(child, onLive));
  if (!isValidElement<TextProps>(node)) return [];
  if (node.type === Text) return [node];
  if (node.type === Fragment) return piecesOf(node.props.children, onLive);
  if (node.type === Live) onLive?.();
  return piecesOf((node.type as (props: unknown) => ReactNode)(node.props), onLive);
}

export function hasLive(node: ReactNode): boolean {
  let isFound = false;
  const pieces = piecesOf(node, () => {
    isFound = true;
  });
  return isFound || pieces.some((piece) => typeof piece !== 'string' && hasLive(piece.props.children));
}

function styledText({ tone: name = 'none', bold, width, align, children }: TextProps): string {
  const text = styled(children)
    .split('\n')
    .map((line) => line && tone[name](bold ? tone.strong(line) : line))
    .join('\n');
  if (width === undefined) return text;
  return align === 'right' ? alignRight(text, width) : exactly(text, width);
}

/** The last row that stays is cut, to show that more follows. */
function atMost(lines: string[], most: number, width: number): string[] {
  if (lines.length <= most) return lines;
  return [...lines.slice(0, most - 1), clip(`${lines[most - 1]} ${lines[most]?.trim()}`, width)];
}
