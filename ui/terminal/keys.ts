import { StringDecoder } from 'node:string_decoder';
import { latinKey } from './layouts.ts';

export interface Key {
  /** `enter`, `ctrl+c`, `up`, `paste`, or the character itself. Empty for a sequence we do not know. */
  name: string;
  /** The name of the same key on a US keyboard, where the layout gives it another. */
  latinName?: string;
  /** What it would put into a text field. */
  text: string;
  /** As the terminal sent it. */
  raw: string;
  /** What a terminal without the kitty keyboard protocol would have sent, where this one used it. */
  legacy?: string;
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
/** The key, the same with Shift, the key in its place on a US keyboard, the modifiers, and the kind of event. */
const KITTY_KEY = /^\[(\d+)(?::(\d*))?(?::(\d+))?(?:;(\d*)(?::(\d))?(?:;[\d:]*)?)?u$/;
const KITTY = { shift: 1, alt: 2, ctrl: 4, locks: 64 + 128, release: '3', firstFunctionKey: 0xe000 };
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

  /** The start of a key or a paste whose end has not come yet. */
  get pending(): string {
    return this.#pending;
  }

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
  if (key.legacy !== undefined) return key.legacy;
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
  if (sequence?.endsWith('u')) return kittyKey(sequence);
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
  if (control) return { name: control, text: '', raw };
  const latinName = latinKey(raw);
  return { name: raw === ' ' ? 'space' : raw, text: raw, raw, ...(latinName !== raw && { latinName }) };
}

function kittyKey(raw: string): Key {
  const [, code, shifted, base, modifiers, event] = KITTY_KEY.exec(raw.slice(1)) ?? [];
  const held = (Number(modifiers || 1) - 1) & ~KITTY.locks;
  const isKnown =
    code !== undefined &&
    [code, shifted, base].every((point) => Number(point ?? 0) < KITTY.firstFunctionKey) &&
    held <= KITTY.shift + KITTY.alt + KITTY.ctrl;
  if (!isKnown || event === KITTY.release) return { name: '', text: '', raw, legacy: '' };

  const characterOf = (point: string): string => {
    const character = String.fromCodePoint(Number(point));
    return held & KITTY.shift ? character.toUpperCase() : character;
  };
  const typed = characterOf((held & KITTY.shift && shifted) || code);
  // A layout with Latin letters means them, wherever it has put them.
  const latin = base && /[^\p{Script=Latin}\p{ASCII}]/u.test(typed) ? characterOf(base) : latinKey(typed);
  const meant = held & (KITTY.ctrl | KITTY.alt) ? latin : typed;
  const isControl = held & KITTY.ctrl && /^[@-_a-z]$/.test(meant);
  const sent = isControl ? String.fromCharCode(meant.charCodeAt(0) & 0x1f) : meant;
  const legacy = held === KITTY.shift && typed === '\t' ? `${ESC}[Z` : (held & KITTY.alt ? ESC : '') + sent;
  return { ...(firstKey(legacy) ?? ESCAPE), raw, legacy, ...(latin !== meant && { latinName: latin }) };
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
