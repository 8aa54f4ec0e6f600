import { plain } from '../../src/reports/plain.ts';
import type { Key } from './keys.ts';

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
  const lineStart = before.lastIndexOf('\n') + 1;
  const [restOfLine = ''] = after.split('\n', 1);
  const beforeWord = before.trimEnd().replace(/(?<!\S)\S+$/, '');
  const [nextWord = ''] = /^\s*\S*/.exec(after) ?? [];
  switch (key.name) {
    case 'left':
      return { before: shorter, after: previous + after };
    case 'right':
      return { before: before + next, after: after.slice(next.length) };
    case 'home':
    case 'ctrl+a':
      return splitAt(before + after, lineStart);
    case 'end':
    case 'ctrl+e':
      return splitAt(before + after, before.length + restOfLine.length);
    case 'up':
      return toLineAbove({ before, after });
    case 'down':
      return toLineBelow({ before, after });
    // Enter itself belongs to whoever owns the field, so this is Ctrl+J.
    case 'enter':
    case 'alt+enter':
      return { before: `${before}\n`, after };
    case 'backspace':
      return { before: shorter, after };
    case 'delete':
      return { before, after: after.slice(next.length) };
    case 'alt+b':
      return splitAt(before + after, beforeWord.length);
    case 'alt+f':
      return splitAt(before + after, before.length + nextWord.length);
    case 'alt+d':
      return { before, after: after.slice(nextWord.length) };
    case 'alt+backspace':
    case 'ctrl+w':
      return { before: beforeWord, after };
    case 'ctrl+u':
      return { before: before.slice(0, lineStart), after };
    case 'ctrl+k':
      return { before, after: after.slice(restOfLine.length) };
    default:
      // Terminals send the line breaks of a paste as carriage returns.
      return { before: before + plain(key.text.replaceAll(/\r\n?/g, '\n')), after };
  }
}

function toLineAbove({ before, after }: Field): Field {
  const [own = '', above] = before.split('\n').reverse();
  if (above === undefined) return { before, after };
  const start = before.length - own.length - above.length - 1;
  return splitAt(before + after, start + samePlaceIn(above, own));
}

function toLineBelow({ before, after }: Field): Field {
  const [rest = '', below] = after.split('\n', 2);
  if (below === undefined) return { before, after };
  const own = before.slice(before.lastIndexOf('\n') + 1);
  return splitAt(before + after, before.length + rest.length + 1 + samePlaceIn(below, own));
}

/** As many characters into a line as `lead` has, never between the halves of one. */
function samePlaceIn(line: string, lead: string): number {
  return [...line].slice(0, [...lead].length).join('').length;
}

function splitAt(text: string, index: number): Field {
  return { before: text.slice(0, index), after: text.slice(index) };
}
