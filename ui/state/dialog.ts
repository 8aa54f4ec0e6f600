import { edit } from '../terminal/field.ts';
import type { Key } from '../terminal/keys.ts';
import type { Describe, Dialog, Menu, MenuContent, MenuItem, Prompt, PromptContent } from './dialog-kinds.ts';
import { ignoreKeysBriefly } from './navigation.ts';
import { getRun } from './run.ts';
import { refuse } from './toast.ts';
import { getUi, setUi } from './ui.ts';

const LONGEST_WAIT_MS = 2000;

/** Opens a menu. `describe` is called again whenever the run changes. */
export function openMenu(describe: Describe<MenuContent>): void {
  const content = describe(getRun());
  if (typeof content === 'string') refuse(content);
  else
    setUi({
      dialog: {
        kind: 'menu',
        describe,
        content,
        obstacle: null,
        news: null,
        selected: content.selected ?? 0,
      },
    });
}

/** Opens a text field. `describe` is called again whenever the run changes, and the text stays. */
export function openPrompt(describe: Describe<PromptContent>, text?: string): void {
  const content = describe(getRun());
  if (typeof content === 'string') {
    refuse(content);
    return;
  }
  const field = { before: text ?? content.value ?? '', after: '' };
  setUi({
    dialog: { kind: 'prompt', describe, content, obstacle: null, news: null, field, isNewsUnseen: false },
  });
}

/** Brings the open dialog up to date with the run. */
export function followDialog(): void {
  const { dialog } = getUi();
  if (dialog?.kind === 'menu') followMenu(dialog);
  else if (dialog) followPrompt(dialog);
}

export function pressInDialog(dialog: Dialog, key: Key): void {
  if (key.name === 'escape' || key.name === 'ctrl+c') close(dialog);
  else if (dialog.kind === 'menu') pressInMenu(dialog, key.latinName ?? key.name);
  else pressInPrompt(dialog, key);
}

/** The selection after a key, which goes round at both ends. Null for a key that does not move it. */
export function movedSelection(selected: number, count: number, key: string): number | null {
  if (key === 'down' || key === 'j') return (selected + 1) % count;
  if (key === 'up' || key === 'k') return selected > 0 ? selected - 1 : count - 1;
  return null;
}

function followMenu(menu: Menu): void {
  const content = menu.describe(getRun());
  if (typeof content === 'string') {
    setUi({ dialog: { ...menu, obstacle: content } });
    return;
  }
  const isNew = hasChanged(menu, content);
  const nameOf = (item?: MenuItem): string | undefined => item?.key ?? item?.label;
  const chosen = nameOf(menu.content.items[menu.selected]);
  const selected = isNew ? -1 : content.items.findIndex((item) => nameOf(item) === chosen);
  const news = isNew ? newsOf(content) : menu.news;
  setUi({ dialog: { ...menu, content, obstacle: null, news, selected } });
  if (isNew) ignoreKeysBriefly();
}

function followPrompt(prompt: Prompt): void {
  const content = prompt.describe(getRun());
  if (typeof content === 'string') {
    setUi({ dialog: { ...prompt, obstacle: content } });
    return;
  }
  const news = hasChanged(prompt, content) && { news: newsOf(content), isNewsUnseen: true };
  setUi({ dialog: { ...prompt, content, obstacle: null, ...news } });
}

/** What has gone and come back is new too. */
function hasChanged({ content, obstacle }: Dialog, { title, subject }: Dialog['content']): boolean {
  return obstacle !== null || subject !== content.subject || title !== content.title;
}

function newsOf({ intro, subject = '' }: Dialog['content']): string {
  return `The run has moved on since you opened this. ${subject === intro ? '' : subject}`;
}

function pressInMenu(menu: Menu, name: string): void {
  if (menu.obstacle) return;
  const { items } = menu.content;
  const selected = movedSelection(menu.selected, items.length, name);
  const item =
    name === 'enter'
      ? items[menu.selected]
      : (items.find(({ key }) => key === name) ?? items[Number(name) - 1]);
  if (selected !== null) setUi({ dialog: { ...menu, selected } });
  else if (item && !item.disabled) {
    close(menu);
    item.choose();
  }
}

function pressInPrompt(prompt: Prompt, key: Key): void {
  // Ctrl+J is named as Enter is, and begins a new line.
  if ((key.legacy ?? key.raw) !== '\r') {
    const typed = key.name === 'ctrl+y' ? { ...key, name: 'paste', text: getUi().lastText } : key;
    setUi({ dialog: { ...prompt, field: edit(prompt.field, typed) } });
  } else if (prompt.isNewsUnseen && !prompt.obstacle) {
    setUi({ dialog: { ...prompt, isNewsUnseen: false } });
  } else if (!prompt.obstacle && (textOf(prompt) !== '' || prompt.content.mayBeEmpty)) {
    submit(prompt);
  }
}

async function submit(prompt: Prompt): Promise<void> {
  close(prompt);
  const sentAt = performance.now();
  const isRefused = (await prompt.content.submit(textOf(prompt))) === false;
  // After a long wait the operator is at something else, and Ctrl+Y still has the text.
  const isSoon = performance.now() - sentAt < LONGEST_WAIT_MS;
  if (isRefused && isSoon && !getUi().dialog && !getUi().typing) openPrompt(prompt.describe, textOf(prompt));
}

function close(dialog: Dialog): void {
  const text = dialog.kind === 'prompt' ? textOf(dialog) : '';
  setUi({ dialog: null, lastText: text || getUi().lastText });
}

function textOf({ field }: Prompt): string {
  return (field.before + field.after).trim();
}
