import { Box, Text, useInput } from 'ink';
import { type ReactNode, use, useLayoutEffect } from 'react';
import { plain } from '../../../src/reports/plain.ts';
import { rowStarts } from '../../style/width.ts';
import { edit, type Field } from '../../terminal/field.ts';
import { PageContext } from '../terminal/context.ts';
import { caretAt } from '../terminal/output.ts';
import { keyName } from './use-keys.ts';

interface TextFieldProps {
  value: Field;
  onChange(value: Field): void;
  /** Enter. Ctrl+J and Alt+Enter begin a new line. */
  onSubmit(): void;
  width: number;
  mostRows: number;
  isActive?: boolean;
}

/** Edits text with the keys of a shell's prompt, with the terminal's own cursor at the caret. */
export function TextField({
  value,
  onChange,
  onSubmit,
  width,
  mostRows,
  isActive = true,
}: TextFieldProps): ReactNode {
  const { beginTyping } = use(PageContext);
  useLayoutEffect(() => (isActive ? beginTyping() : undefined), [isActive, beginTyping]);
  useInput(
    (input, key) => {
      if (key.return && !key.meta) return onSubmit();
      const text = key.ctrl || key.meta ? '' : input;
      const edited = edit(value, { name: keyName(input, key), text, raw: input });
      if (edited.before !== value.before || edited.after !== value.after) onChange(edited);
    },
    { isActive },
  );

  const shown = isActive ? value : { before: '', after: textOf(value) };
  return (
    <Box flexShrink={0} width={width}>
      <Text>{rowsOf(shown, width, mostRows, isActive).join('\n') || ' '}</Text>
    </Box>
  );
}

export function fieldOf(text: string): Field {
  return { before: text, after: '' };
}

export function textOf({ before, after }: Field): string {
  return before + after;
}

/** The rows around the caret. Only those are laid out, however much was pasted. */
function rowsOf(field: Field, width: number, mostRows: number, showsCaret: boolean): string[] {
  const room = Math.max(2, width - 1);
  const before = plain(lastOf(field.before, room * mostRows * 4));
  const text = before + plain(field.after.slice(0, room * mostRows));
  const rows: { start: number; text: string }[] = [];
  let offset = 0;
  for (const line of text.split('\n')) {
    const starts = rowStarts(line, room);
    rows.push(
      ...starts.map((start, index) => ({
        start: offset + start,
        text: line.slice(start, starts[index + 1]),
      })),
    );
    offset += line.length + 1;
  }
  const caretRow = rows.findLastIndex(({ start }) => start <= before.length);
  const first = Math.max(0, caretRow - mostRows + 1);
  return rows.slice(first, first + mostRows).map((row, index) => {
    if (!showsCaret || first + index !== caretRow) return row.text;
    const column = before.length - row.start;
    return row.text.slice(0, column) + caretAt(row.text.slice(column) || ' ');
  });
}

/** At least `length` characters from the end. The cut moves seldom, so that rows do not shift with each key. */
function lastOf(text: string, length: number): string {
  return text
    .slice(Math.max(0, Math.floor(text.length / length) - 1) * length)
    .replace(/^[\udc00-\udfff]/, '');
}
