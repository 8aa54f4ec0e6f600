import { Box } from 'ink';
import type { ReactNode } from 'react';
import { oneLine } from '../../../src/reports/plain.ts';
import { type Hint, hintLine } from '../../style/hints.ts';
import { glyph, tone } from '../../style/tone.ts';
import { useSize } from '../terminal/context.ts';
import { Line, Toned } from './text.tsx';

/** Fills the terminal. Its children are a `Body`, and then the `Hints` or a `Dialog`. */
export function Page({ children }: { children: ReactNode }): ReactNode {
  const { cols, rows } = useSize();
  return (
    <Box flexDirection="column" width={cols} height={rows} justifyContent="flex-end" overflowY="hidden">
      {children}
    </Box>
  );
}

/** Takes the rows that the rest of the page leaves. */
export function Body({ children }: { children: ReactNode }): ReactNode {
  return (
    <Box flexDirection="column" flexGrow={1} flexBasis={0} paddingX={1} overflowY="hidden">
      {children}
    </Box>
  );
}

/** Stays in view, below the body. */
export function Foot({ children }: { children: ReactNode }): ReactNode {
  return (
    <Box flexDirection="column" flexShrink={0} paddingX={1}>
      {children}
    </Box>
  );
}

export function Hints({ hints }: { hints: Hint[] }): ReactNode {
  return <Line>{hintLine(hints, useSize().cols)}</Line>;
}

/** The rows of a dialog's own: its rule, its title and its hints. */
export const DIALOG_ROWS = 3;

/** A question at the foot of the page, which stays in view above it. */
export function Dialog({
  title,
  hints,
  children,
}: {
  title: string;
  hints: Hint[];
  children: ReactNode;
}): ReactNode {
  return (
    <>
      <Line>{tone.accent(glyph.heavyBox.horizontal.repeat(useSize().cols))}</Line>
      <Foot>
        <Line>
          <Toned as="strong">{oneLine(title)}</Toned>
        </Line>
        {children}
      </Foot>
      <Hints hints={hints} />
    </>
  );
}
