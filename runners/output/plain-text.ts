const ESCAPE = String.raw`\x1b`;
const CONTROL_SEQUENCE = String.raw`(?:${ESCAPE}\[|\x9b)[0-?]*[ -/]*[@-~]`;
const CONTROL_STRING = String.raw`${ESCAPE}[\]PX^_][^\x07${ESCAPE}\n]*(?:\x07|${ESCAPE}\\)?`;
const SHORT_SEQUENCE = `${ESCAPE}[ -/]*[0-~]`;
const SEQUENCES = new RegExp([CONTROL_SEQUENCE, CONTROL_STRING, SHORT_SEQUENCE].join('|'), 'g');

/** Every control character but the tab, and those that reorder text. */
const CONTROL_CHARACTERS = /(?!\t)[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

/** Text that is safe to print: only line feeds and tabs remain of its control codes. */
export function plainText(text: string): string {
  return text.replace(SEQUENCES, '').split('\n').map(lastOverwrite).join('\n');
}

/** The lines of `text` that hold something, made plain. */
export function plainLines(text: string): string[] {
  const lines = plainText(text).split('\n');
  return lines.map((line) => line.trimEnd()).filter((line) => line !== '');
}

/** `text` as one plain line of at most `length` characters. */
export function plainLine(text: string, length: number): string {
  return clip(plainText(text).replace(/\s+/g, ' ').trim(), length);
}

export function clip(line: string, length: number): string {
  if (line.length <= length) return line;
  return `${line.slice(0, length - 1).replace(/\p{Surrogate}$/u, '')}…`;
}

/** A progress bar redraws its line after a carriage return; only its last state matters. */
function lastOverwrite(line: string): string {
  const states = line.split('\r').map((state) => state.replace(CONTROL_CHARACTERS, ''));
  return states.findLast((state) => state.trim() !== '') ?? '';
}
