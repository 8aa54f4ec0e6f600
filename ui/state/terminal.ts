import { counted } from '../../src/base/quantities.ts';
import type { Terminal } from '../../src/host/screen.ts';
import { plain } from '../../src/reports/plain.ts';
import type { Theme } from '../../themes/theme.ts';
import { refuse, say } from './toast.ts';

export interface AttachedTerminal extends Pick<Terminal, 'write' | 'suspend' | 'edit' | 'copy' | 'leave'> {
  /** The theme that its user's config names. */
  theme: Theme;
  redraw(): void;
}

let attached: AttachedTerminal;

export function getTerminal(): AttachedTerminal {
  return attached;
}

export function setTerminal(terminal: AttachedTerminal): void {
  attached = terminal;
}

/** Puts text on the clipboard, without control codes, which a paste would hand to a shell. */
export function copy(text: string): void {
  if (text.trim() === '') {
    refuse('There is nothing to copy there.');
    return;
  }
  attached.copy(text.split('\t').map(plain).join('\t'));
  say(`Copied ${counted(text.trimEnd().split('\n').length, 'line')}.`);
}
