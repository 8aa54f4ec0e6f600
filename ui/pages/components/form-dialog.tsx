import { Box } from 'ink';
import { type ReactNode, useState } from 'react';
import { keyLabel } from '../../keymap.ts';
import type { Field } from '../../terminal/field.ts';
import { useSize } from '../terminal/context.ts';
import { DIALOG_ROWS, Dialog } from './page.tsx';
import type { Refusable } from './picker.tsx';
import { Line, OutcomeNote, Paragraph, Pointer, Toned } from './text.tsx';
import { fieldOf, TextField, textOf } from './text-field.tsx';
import { useKeys } from './use-keys.ts';

const MOST_FIELD_ROWS = 6;

interface FormDialogProps extends Refusable {
  title: string;
  intro: string;
  /** What the fields hold at first. */
  values: string[];
  labels?: string[];
  /** There is always an empty field at the end, for one more value. */
  grows?: boolean;
  /** Gets each field's text, trimmed. */
  onSubmit(values: string[]): void;
  onCancel(): void;
}

/** Asks for one or more texts. */
export function FormDialog(props: FormDialogProps): ReactNode {
  const { title, intro, labels = [], grows, problem, isActive = true, onSubmit, onCancel } = props;
  const { cols, rows } = useSize();
  const [edited, setEdited] = useState(props.values.map(fieldOf));
  const [focus, setFocus] = useState(0);
  const last = edited.at(-1);
  const fields = grows && (!last || textOf(last) !== '') ? [...edited, fieldOf('')] : edited;
  const current = Math.min(focus, fields.length - 1);

  const move = (step: number) => () => setFocus((current + step + fields.length) % fields.length);
  const { before, after } = fields[current] as Field;
  const arrows = {
    up: before.includes('\n') ? undefined : move(-1),
    down: after.includes('\n') ? undefined : move(1),
  };
  useKeys({ ...arrows, tab: move(1), 'shift+tab': move(-1), escape: onCancel }, isActive);

  const leadWidth = 2 + Math.max(0, ...labels.map((label) => label.length + 2));
  const room = Math.max(1, Math.floor((rows * 2) / 3) - DIALOG_ROWS - 2);
  const fieldRows = Math.max(1, Math.min(MOST_FIELD_ROWS, Math.floor(room / fields.length)));
  const first = Math.max(0, current - room + 1);
  const hints = [
    { key: keyLabel('enter'), label: 'confirm', rank: 1 },
    ...(fields.length > 1 ? [{ key: keyLabel('up') + keyLabel('down'), label: 'move' }] : []),
    { key: keyLabel('escape'), label: 'back', rank: 1 },
  ];
  return (
    <Dialog title={title} hints={hints}>
      <Paragraph text={intro} as="faint" mostRows={2} />
      {[...fields.entries()].slice(first, first + room).map(([index, field]) => (
        <Box key={index} flexShrink={0}>
          <Box width={leadWidth} flexShrink={0}>
            <Line>
              <Pointer isHere={index === current} />
              <Toned as={index === current ? 'strong' : 'none'}>{labels[index]}</Toned>
            </Line>
          </Box>
          {grows && index === fields.length - 1 && index !== current ? (
            <Line>
              <Toned as="faint">(add one here)</Toned>
            </Line>
          ) : (
            <TextField
              value={field}
              onChange={(value) => setEdited(fields.with(index, value))}
              onSubmit={() => onSubmit(fields.map((each) => textOf(each).trim()))}
              width={cols - 2 - leadWidth}
              mostRows={fieldRows}
              isActive={isActive && index === current}
            />
          )}
        </Box>
      ))}
      {problem && <OutcomeNote ok={false} text={problem} />}
    </Dialog>
  );
}

interface PromptDialogProps extends Refusable {
  title: string;
  intro: string;
  value?: string;
  onSubmit(text: string): void;
  onCancel(): void;
}

/** Asks for one text, which may not be empty. */
export function PromptDialog({ value = '', onSubmit, ...form }: PromptDialogProps): ReactNode {
  return <FormDialog {...form} values={[value]} onSubmit={([text]) => text && onSubmit(text)} />;
}
