import { keyLabel } from '../keymap.ts';
import type { Hint } from '../style/hints.ts';
import type { Key } from '../terminal/keys.ts';
import { edit, type Field } from './field.ts';

export type Dialog = Menu | Prompt;

export interface Menu {
  kind: 'menu';
  title: string;
  intro: string;
  items: MenuItem[];
  /** -1 until the operator has moved, where a stray Enter must not choose. */
  selected: number;
}

export interface MenuItem {
  /** Chooses the item at once. The first nine can also be chosen by number. */
  key?: string;
  label: string;
  /** Why it cannot be chosen. */
  disabled?: string;
  choose(): void;
}

export interface Prompt {
  kind: 'prompt';
  title: string;
  intro: string;
  field: Field;
  mayBeEmpty: boolean;
  submit(text: string): void;
}

/** The dialog after a key, null once it has closed, and what must be done then. */
export interface DialogStep {
  next: Dialog | null;
  action?(): void;
}

export function menu(title: string, items: MenuItem[], intro = '', selected = 0): Menu {
  return { kind: 'menu', title, intro, items, selected };
}

export function prompt(
  title: string,
  intro: string,
  submit: Prompt['submit'],
  { value = '', mayBeEmpty = false } = {},
): Prompt {
  return { kind: 'prompt', title, intro, field: { before: value, after: '' }, mayBeEmpty, submit };
}

export function pressInDialog(dialog: Dialog, key: Key): DialogStep {
  if (key.name === 'escape' || key.name === 'ctrl+c') return { next: null };
  return dialog.kind === 'menu' ? pressInMenu(dialog, key) : pressInPrompt(dialog, key);
}

export function dialogHints(dialog: Dialog): Hint[] {
  const back = { key: keyLabel('escape'), label: 'back', rank: 1 };
  const enter = keyLabel('enter');
  if (dialog.kind === 'prompt') return [{ key: enter, label: 'confirm', rank: 1 }, back];
  return [
    { key: keyLabel('up') + keyLabel('down'), label: 'move' },
    { key: enter, label: 'choose', rank: 1 },
    back,
  ];
}

export function itemKey(item: MenuItem, index: number): string {
  return item.key ?? (index < 9 ? String(index + 1) : ' ');
}

function pressInMenu(dialog: Menu, { name }: Key): DialogStep {
  const { items, selected } = dialog;
  if (name === 'down' || name === 'j') {
    return { next: { ...dialog, selected: (selected + 1) % items.length } };
  }
  if (name === 'up' || name === 'k') {
    return { next: { ...dialog, selected: selected > 0 ? selected - 1 : items.length - 1 } };
  }
  const item =
    name === 'enter' ? items[selected] : (items.find(({ key }) => key === name) ?? items[Number(name) - 1]);
  return item && !item.disabled ? { next: null, action: item.choose } : { next: dialog };
}

function pressInPrompt(dialog: Prompt, key: Key): DialogStep {
  // Ctrl+J is named as Enter is, and begins a new line.
  if ((key.legacy ?? key.raw) !== '\r') return { next: { ...dialog, field: edit(dialog.field, key) } };
  const text = (dialog.field.before + dialog.field.after).trim();
  if (text === '' && !dialog.mayBeEmpty) return { next: dialog };
  return { next: null, action: () => dialog.submit(text) };
}
