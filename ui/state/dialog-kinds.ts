import type { RunState } from '../../src/engine/state/state.ts';
import type { Field } from '../terminal/field.ts';

/** What a dialog shows of the run as it is now. A sentence in its place says why it cannot act. */
export type Describe<Content> = (run: RunState) => Content | string;

interface Content {
  title: string;
  intro?: string;
  /** What it would act on, as a sentence. If that changes beneath it, the operator is told before it acts. */
  subject?: string;
}

export interface MenuContent extends Content {
  items: MenuItem[];
  /** At first. -1 is for a menu in which a stray Enter must not choose. */
  selected?: number;
}

export interface MenuItem {
  /** Chooses the item at once. The first nine can also be chosen by number. */
  key?: string;
  label: string;
  /** Why it cannot be chosen. */
  disabled?: string;
  choose(): void;
}

export interface PromptContent extends Content {
  /** The text that it begins with. */
  value?: string;
  mayBeEmpty?: boolean;
  /** If it resolves to false, as a refused `send` does, the prompt comes back with its text. */
  submit(text: string): unknown;
}

interface Open<Shown> {
  describe: Describe<Shown>;
  /** The last that could act. */
  content: Shown;
  obstacle: string | null;
  /** What has changed since it opened. */
  news: string | null;
}

export type Menu = Open<MenuContent> & { kind: 'menu'; selected: number };

export type Prompt = Open<PromptContent> & {
  kind: 'prompt';
  field: Field;
  /** The next Enter only says that the operator has seen the news. */
  isNewsUnseen: boolean;
};

export type Dialog = Menu | Prompt;
