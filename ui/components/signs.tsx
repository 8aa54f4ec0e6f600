import type { ReactNode } from 'react';
import { useUi } from '../state/ui.ts';
import { glyph } from '../style/tone.ts';
import { Text } from './text.tsx';

/** A tick or a cross, in its colour. */
export function Mark({ passed }: { passed: boolean }): ReactNode {
  return <Text tone={passed ? 'good' : 'bad'}>{passed ? glyph.pass : glyph.fail}</Text>;
}

/** One column, which points at what is chosen. */
export function Pointer({ isOn }: { isOn: boolean }): ReactNode {
  return (
    <Text tone="accent" bold={isOn}>
      {isOn ? glyph.pointer : ' '}
    </Text>
  );
}

/** An action's key, as the user has bound it. */
export function useKeyLabel(action: string): string {
  return useUi(({ keymap }) => keymap).label(action);
}
