import type { Word as Syntax, WordPart } from 'unbash';

/** One argument of a command, as far as it can be known before the shell expands it. */
export interface Word {
  /** Without quotes. What the shell would expand stands as it was written. */
  text: string;
  /** `operand`: its value is open, but it cannot turn into an option. `unknown`: it can be anything. */
  kind: 'literal' | 'operand' | 'unknown';
  /** Its text if the variables that the line has not set are empty. */
  whenEmpty?: string;
}

export function literal(text: string): Word {
  return { text, kind: 'literal' };
}

export function readWord(word: Syntax): Word {
  const parts = word.parts ?? [];
  const values = parts.flatMap(piecesOf).map(fixedValue);
  const firstOpen = values.indexOf(null);
  if (firstOpen === -1) return literal(parts.length > 0 ? values.join('') : word.value);

  const start = values.slice(0, firstOpen).join('');
  const isOperand = start === '' ? parts[0]?.type === 'Glob' : !start.startsWith('-') || start.includes('=');
  return { text: word.value, kind: isOperand && !parts.some(isSplit) ? 'operand' : 'unknown' };
}

/** Words as a line that a shell would read back as the same words. */
export function spell(words: Word[]): string {
  return words.map(({ text, kind }) => (kind === 'literal' ? quote(text) : text)).join(' ');
}

/** The program that a word names, whatever its folder. Some file systems ignore case. */
export function programName(text: string): string {
  return text.slice(text.lastIndexOf('/') + 1).toLowerCase();
}

function quote(text: string): string {
  return /^[\w@%+=:,./~^-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

/** Marks what stands between double quotes, where the result of an expansion stays one word. */
function piecesOf(part: WordPart): { part: WordPart; isQuoted: boolean }[] {
  if (part.type !== 'DoubleQuoted') return [{ part, isQuoted: false }];
  return part.parts.map((child) => ({ part: child, isQuoted: true }));
}

function fixedValue({ part, isQuoted }: { part: WordPart; isQuoted: boolean }): string | null {
  if (part.type === 'Literal' || part.type === 'SingleQuoted' || part.type === 'AnsiCQuoted')
    return part.value;
  return isQuoted ? quotedDocument(part) : null;
}

/** `$(cat <<'EOF' … EOF)` is how agents write a commit message, and is as fixed as any quoted text. */
function quotedDocument(part: WordPart): string | null {
  if (part.type !== 'CommandExpansion' || part.script?.commands.length !== 1) return null;
  const command = part.script.commands[0]?.command;
  if (command?.type !== 'Command' || command.name?.text !== 'cat') return null;
  const [document, ...others] = [...command.prefix, ...command.suffix];
  if (document?.type !== 'HereDoc' || !document.delimiter?.quoted || others.length > 0) return null;
  return document.body.text.replace(/\n+$/, '');
}

function isSplit({ type }: WordPart): boolean {
  return type === 'SimpleExpansion' || type === 'ParameterExpansion' || type === 'CommandExpansion';
}
