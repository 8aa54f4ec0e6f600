import type { ReactNode } from 'react';
import { oneLine, plain } from '../../src/reports/plain.ts';
import type { MenuItem } from '../state/dialog-kinds.ts';
import { Line } from './line.tsx';
import { Pointer } from './signs.tsx';
import { Text } from './text.tsx';

interface MenuProps {
  items: Omit<MenuItem, 'choose'>[];
  selected: number;
  maxRows: number;
  /** None of them can be chosen now. */
  isOff?: boolean;
}

/** Items with their keys, one to a row. */
export function Menu({ items, selected, maxRows, isOff = false }: MenuProps): ReactNode {
  const first = Math.max(0, selected - maxRows + 1);
  return items.slice(first, first + maxRows).map(({ key, label, disabled }, slot) => {
    const index = first + slot;
    const isSelected = index === selected && !isOff;
    const isFaint = isOff || disabled !== undefined;
    return (
      <Line key={index}>
        <Pointer isOn={isSelected} />{' '}
        <Text tone={isFaint ? 'faint' : 'accent'} width={3}>
          {key ?? (index < 9 ? index + 1 : '')}
        </Text>
        <Text tone={isFaint ? 'faint' : 'none'} bold={isSelected && !isFaint}>
          {plain(label).replaceAll('\n', ' ')}
          {disabled && `: ${oneLine(disabled)}`}
        </Text>
      </Line>
    );
  });
}
