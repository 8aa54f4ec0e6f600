import type { ReactNode } from 'react';
import { glyph, tone } from '../style/tone.ts';
import { rowStarts, widthOf } from '../style/width.ts';
import type { Field } from '../terminal/field.ts';
import { Block } from './block.tsx';
import { useRoom } from './room.tsx';

const LEAD_WIDTH = 2;

interface TextFieldProps {
  field: Field;
  maxRows: number;
  /** One character, before the text. */
  lead?: string;
}

/** Text being edited. The terminal's own cursor stands at the caret, since an input method draws there. */
export function TextField({ field, maxRows, lead = glyph.pointer }: TextFieldProps): ReactNode {
  // The last column is for a caret at the end of a full row.
  const { rows, caret } = layOutField(field, Math.max(2, useRoom().cols - LEAD_WIDTH - 1), maxRows);
  const first = Math.max(0, caret.y - maxRows + 1);
  return (
    <Block
      height={Math.min(maxRows, rows.length - first)}
      line={(row) => `${row === 0 ? tone.accent(lead) : ' '} ${rows[first + row] ?? ''}`}
      caret={{ x: LEAD_WIDTH + caret.x, y: caret.y - first }}
    />
  );
}

/** Only what is near the caret is laid out, however much was pasted. */
function layOutField(
  { before, after }: Field,
  width: number,
  height: number,
): { rows: string[]; caret: { x: number; y: number } } {
  const reach = width * height * 4;
  const near = before.slice(Math.floor(Math.max(0, before.length - reach) / reach) * reach);
  const rows: string[] = [];
  const caret = { x: 0, y: 0 };
  let offset = 0;
  for (const line of (near + after.slice(0, reach)).split('\n')) {
    const starts = rowStarts(line, width);
    for (const [index, start] of starts.entries()) {
      if (offset + start <= near.length) {
        Object.assign(caret, { x: widthOf(line.slice(start, near.length - offset)), y: rows.length });
      }
      rows.push(line.slice(start, starts[index + 1]));
    }
    offset += line.length + 1;
  }
  return { rows, caret };
}
