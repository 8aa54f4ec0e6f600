import { Box, Text, Transform } from 'ink';
import type { ReactNode } from 'react';
import { plain } from '../../../src/reports/plain.ts';
import { glyph, tone } from '../../style/tone.ts';
import { widthOf, wrap } from '../../style/width.ts';
import { useSize } from '../terminal/context.ts';

/** Text in one of the theme's tones. It goes inside a `Text`. */
export function Toned({ as, children }: { as: keyof typeof tone; children: ReactNode }): ReactNode {
  return <Transform transform={tone[as]}>{children}</Transform>;
}

/** One row, which is cut where it is too long. */
export function Line({ children = ' ' }: { children?: ReactNode }): ReactNode {
  return (
    <Box flexShrink={0}>
      <Text wrap="truncate-end">{children}</Text>
    </Box>
  );
}

export function Pointer({ isHere }: { isHere: boolean }): ReactNode {
  return isHere ? <Toned as="accent">{glyph.pointer} </Toned> : '  ';
}

interface ParagraphProps {
  /** Anyone's text: it is made safe to print. */
  text: string;
  as?: keyof typeof tone;
  /** Stands before the first row, and the others line up behind it. */
  lead?: string;
  leadAs?: keyof typeof tone;
  /** The columns that the paragraph's surroundings take. */
  margin?: number;
  mostRows?: number;
}

/** Wrapped text. Ink's own wrapping leaves a space at the start of a row. */
export function Paragraph({
  text,
  as = 'none',
  lead = '',
  leadAs = 'faint',
  margin = 2,
  mostRows,
}: ParagraphProps): ReactNode {
  const indent = widthOf(lead);
  const rows = wrap(plain(text), useSize().cols - margin - indent).slice(0, mostRows);
  return (
    <Box flexShrink={0}>
      <Box width={indent} flexShrink={0}>
        <Text>
          <Toned as={leadAs}>{lead}</Toned>
        </Text>
      </Box>
      <Text>{rows.map(tone[as]).join('\n')}</Text>
    </Box>
  );
}

export function Warning({ text }: { text: string }): ReactNode {
  return <Paragraph text={text} lead={`${glyph.warning} `} leadAs="attention" />;
}

/** What the user's last action came to. */
export interface Outcome {
  ok: boolean;
  text: string;
}

export function OutcomeNote({ ok, text }: Outcome): ReactNode {
  const mostRows = Math.max(1, Math.floor(useSize().rows / 3));
  const lead = `${ok ? glyph.pass : glyph.fail} `;
  return <Paragraph text={text} lead={lead} leadAs={ok ? 'good' : 'bad'} mostRows={mostRows} />;
}
