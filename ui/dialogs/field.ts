import type { Key } from '../terminal/keys.ts';
import { plain } from '../text/plain.ts';

/** Text being edited, split at the cursor. */
export interface Field {
  before: string;
  after: string;
}

/** Edits with the keys of a shell's prompt. */
export function edit({ before, after }: Field, key: Key): Field {
  const previous = /.$/su.exec(before)?.[0] ?? '';
  const next = /^./su.exec(after)?.[0] ?? '';
  const shorter = before.slice(0, before.length - previous.length);
  switch (key.name) {
    case 'left':
      return { before: shorter, after: previous + after };
    case 'right':
      return { before: before + next, after: after.slice(next.length) };
    case 'home':
    case 'ctrl+a':
      return { before: '', after: before + after };
    case 'end':
    case 'ctrl+e':
      return { before: before + after, after: '' };
    case 'backspace':
      return { before: shorter, after };
    case 'delete':
      return { before, after: after.slice(next.length) };
    case 'ctrl+w':
      return { before: before.trimEnd().replace(/\S+$/, ''), after };
    case 'ctrl+u':
      return { before: '', after };
    case 'ctrl+k':
      return { before, after: '' };
    default:
      // Terminals send the line breaks of a paste as carriage returns.
      return { before: before + plain(key.text.replaceAll(/\r\n?/g, '\n')), after };
  }
}
