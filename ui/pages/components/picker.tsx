import { type ReactNode, useState } from 'react';
import { plain } from '../../../src/reports/plain.ts';
import { keyLabel } from '../../keymap.ts';
import type { Hint } from '../../style/hints.ts';
import { useSize } from '../terminal/context.ts';
import { DIALOG_ROWS, Dialog } from './page.tsx';
import { Line, OutcomeNote, Pointer, Toned } from './text.tsx';
import { useKeys } from './use-keys.ts';

export interface PickerItem {
  /** Chooses the item at once. The first nine can also be chosen by number. */
  key?: string;
  label: string;
  /** Why it cannot be chosen. */
  disabled?: string;
  choose(): void;
}

interface PickerProps {
  items: PickerItem[];
  onCancel(): void;
  /** Where the pointer starts. */
  initial?: number;
  isActive?: boolean;
}

/** A list to choose from, which scrolls where it has more than `mostRows` items. */
export function Picker({
  items,
  onCancel,
  initial = 0,
  isActive = true,
  mostRows,
}: PickerProps & { mostRows: number }): ReactNode {
  const [selected, setSelected] = useState(Math.max(0, initial));
  const move = (step: number) => () => setSelected((selected + step + items.length) % items.length);
  const choose = (index: number) => () => {
    const item = items[index];
    if (!item || item.disabled) return;
    setSelected(index);
    item.choose();
  };
  const shortcuts = items.flatMap(({ key }, index) => [
    [String(index + 1), choose(index)],
    ...(key ? [[key, choose(index)]] : []),
  ]);
  const moves = { up: move(-1), k: move(-1), down: move(1), j: move(1) };
  useKeys(
    { ...moves, ...Object.fromEntries(shortcuts), enter: choose(selected), escape: onCancel },
    isActive,
  );

  const rows = Math.max(1, mostRows);
  const first = Math.max(0, selected - rows + 1);
  return items.slice(first, first + rows).map(({ key, label, disabled }, offset) => {
    const index = first + offset;
    const isLastShown = offset === rows - 1 && index < items.length - 1;
    return (
      <Line key={index}>
        <Pointer isHere={index === selected} />
        <Toned as={disabled ? 'faint' : 'accent'}>{key ?? (index < 9 ? index + 1 : ' ')}</Toned>
        {'  '}
        <Toned as={disabled ? 'faint' : index === selected ? 'strong' : 'none'}>
          {plain(disabled ? `${label}: ${disabled}` : label).replaceAll('\n', ' ')}
        </Toned>
        {isLastShown && <Toned as="attention">{'  ↓ more'}</Toned>}
      </Line>
    );
  });
}

export function pickerHints(): Hint[] {
  return [
    { key: keyLabel('up') + keyLabel('down'), label: 'move' },
    { key: keyLabel('enter'), label: 'choose', rank: 1 },
    { key: keyLabel('escape'), label: 'back', rank: 1 },
  ];
}

/** What every dialog takes that makes an edit which can be refused. */
export interface Refusable {
  /** Why the last choice was refused. */
  problem?: string | null;
  /** False while a choice is being tried. Keys wait until then. */
  isActive?: boolean;
}

export function PickerDialog({
  title,
  problem,
  ...picker
}: PickerProps & Refusable & { title: string }): ReactNode {
  const { rows } = useSize();
  const room = Math.floor((rows * 2) / 3) - DIALOG_ROWS;
  return (
    <Dialog title={title} hints={pickerHints()}>
      <Picker key={title} {...picker} mostRows={room} />
      {problem && <OutcomeNote ok={false} text={problem} />}
    </Dialog>
  );
}
