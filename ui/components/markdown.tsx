import { type ReactNode, useMemo } from 'react';
import { useUi } from '../state/ui.ts';
import { markdownLines } from '../style/markdown.ts';
import { Block } from './block.tsx';
import { useRoom } from './room.tsx';

/** A document of any length, and from anyone. */
export function Markdown({ children: source }: { children: string }): ReactNode {
  const { cols } = useRoom();
  const look = useUi((ui) => ui.look);
  // biome-ignore lint/correctness/useExhaustiveDependencies: the lines hold the colours of the theme.
  const lines = useMemo(() => markdownLines(source, cols), [source, cols, look]);
  return <Block height={lines.length} line={(row) => lines[row] ?? ''} />;
}
