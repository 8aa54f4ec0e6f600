import { StringDecoder } from 'node:string_decoder';

export interface Key {
  /** `enter`, `ctrl+c`, `up`, `paste`, or the character itself. Empty for a sequence we do not know. */
  name: string;
  /** What it would put into a text field. */
  text: string;
  /** As the terminal sent it. */
  raw: string;
  /** Alt and a key are the same bytes as Escape and then that key. */
  withoutAlt?: Key;
  /** For the key named `mouse`. */
  mouse?: Mouse;
}

/** What the mouse did, at a cell counted from 0. */
export interface Mouse {
  action: 'press' | 'drag' | 'release' | 'wheel-up' | 'wheel-down' | 'other';
  x: number;
  y: number;
}

const ESC = '\x1b';
const PASTE_START = `${ESC}[200~`;
const PASTE_END = `${ESC}[201~`;
const SEQUENCE = new RegExp(`^${ESC}(?:\\[[0-?]*[ -/]*[@-~]|O[A-Z])`);
const UNFINISHED_SEQUENCE = new RegExp(`^${ESC}\\[[0-?]*[ -/]*$`);

/** By what follows the escape. */
const SEQUENCE_NAMES: Record<string, string> = {
  '[A': 'up',
  '[B': 'down',
  '[C': 'right',
  '[D': 'left',
  '[H': 'home',
  '[F': 'end',
  '[Z': 'shift+tab',
  '[I': 'focus',
  '[O': 'blur',
  '[1~': 'home',
  '[3~': 'delete',
  '[4~': 'end',
  '[5~': 'pageup',
  '[6~': 'pagedown',
};

const CONTROL_NAMES: Record<string, string> = {
  '\r': 'enter',
  '\n': 'enter',
  '\t': 'tab',
  '\b': 'backspace',
  '\x7f': 'backspace',
  [ESC]: 'escape',
};

/** Those that a key can be bound to. */
export const NAMED_KEYS = [
  ...['enter', 'space', 'tab', 'shift+tab', 'escape', 'backspace', 'delete'],
  ...['up', 'down', 'left', 'right', 'home', 'end', 'pageup', 'pagedown'],
];

/** By the button's code, less Shift, Alt and Ctrl. */
const MOUSE_ACTIONS: Record<number, Mouse['action']> = {
  0: 'press',
  32: 'drag',
  64: 'wheel-up',
  65: 'wheel-down',
};
const MOUSE_MODIFIERS = 0b11100;

/** Splits a terminal's bytes into keys, however they were cut up on the way. */
export class KeyReader {
  readonly #decoder = new StringDecoder('utf8');
  #pending = '';

  read(bytes: Buffer): Key[] {
    const keys: Key[] = [];
    this.#pending += this.#decoder.write(bytes);
    for (let key = firstKey(this.#pending); key; key = firstKey(this.#pending)) {
      keys.push(key);
      this.#pending = this.#pending.slice(key.raw.length);
    }
    return keys;
  }
}

export const ESCAPE: Key = { name: 'escape', text: '', raw: ESC };

/** A key as a program with these modes expects to read it. */
export function encodeKey(key: Key, modes: { applicationCursor: boolean; bracketedPaste: boolean }): string {
  if (key.name === 'paste') return modes.bracketedPaste ? key.raw : key.text;
  if (key.name === 'focus' || key.name === 'blur') return '';
  const isCursorKey = /^\[[A-DHF]$/.test(key.raw.slice(1));
  return isCursorKey && modes.applicationCursor ? key.raw.replace('[', 'O') : key.raw;
}

/** Null when more bytes are needed. */
function firstKey(input: string): Key | null {
  if (input === '' || UNFINISHED_SEQUENCE.test(input)) return null;
  if (input.startsWith(PASTE_START)) {
    const end = input.indexOf(PASTE_END);
    if (end === -1) return null;
    return {
      name: 'paste',
      text: input.slice(PASTE_START.length, end),
      raw: input.slice(0, end + PASTE_END.length),
    };
  }
  const sequence = SEQUENCE.exec(input)?.[0];
  if (sequence?.startsWith(`${ESC}[<`))
    return { name: 'mouse', text: '', raw: sequence, mouse: mouseIn(sequence) };
  if (sequence) return { name: SEQUENCE_NAMES[`[${sequence.slice(2)}`] ?? '', text: '', raw: sequence };

  const withAlt =
    input.startsWith(ESC) && /^[!-~\r\x7f]/.test(input.slice(1)) ? singleKey(input.slice(1)) : null;
  return withAlt
    ? { name: `alt+${withAlt.name}`, text: '', raw: ESC + withAlt.raw, withoutAlt: withAlt }
    : singleKey(input);
}

function singleKey(input: string): Key {
  const point = input.codePointAt(0) ?? 0;
  const raw = String.fromCodePoint(point);
  const control =
    CONTROL_NAMES[raw] ?? (point < 0x20 ? `ctrl+${String.fromCharCode(point + 0x40).toLowerCase()}` : null);
  return control ? { name: control, text: '', raw } : { name: raw === ' ' ? 'space' : raw, text: raw, raw };
}

function mouseIn(sequence: string): Mouse {
  const [code = -1, column = 1, row = 1] = sequence.slice(3, -1).split(';').map(Number);
  const action = MOUSE_ACTIONS[code & ~MOUSE_MODIFIERS] ?? 'other';
  return {
    action: action === 'press' && sequence.endsWith('m') ? 'release' : action,
    x: column - 1,
    y: row - 1,
  };
}
