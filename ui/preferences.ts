import { errorMessage } from '../src/base/errors.ts';
import { type ConfigPlace, readPreferences } from '../src/config/preferences.ts';
import type { TerminalInfo } from '../src/host/wire.ts';
import { defaultTheme } from '../themes/index.ts';
import type { Theme } from '../themes/theme.ts';
import type { KeyTable } from './load-keymap.ts';
import { setAppearance } from './style/appearance.ts';
import { loadTheme } from './style/theme-file.ts';

export interface Preferences {
  theme: Theme;
  glyphs: 'auto' | 'unicode' | 'ascii';
  mouse: boolean;
  bell: boolean;
  keyTables: KeyTable[];
}

const DEFAULT_PREFERENCES: Preferences = {
  theme: defaultTheme,
  glyphs: 'auto',
  mouse: true,
  bell: true,
  keyTables: [],
};

/** Rejects with `UsageError` for a theme or a key that cannot be used. */
export async function checkPreferences(place: ConfigPlace): Promise<void> {
  const { keyTables } = loadPreferences(place);
  // The views declare keys, and loading them loads Ink.
  if (keyTables.length > 0) (await import('./load-keymap.ts')).loadKeymap(keyTables);
}

function loadPreferences(place: ConfigPlace): Preferences {
  let preferences = DEFAULT_PREFERENCES;
  for (const { path, ui = {}, keys = {}, notify = {} } of readPreferences(place)) {
    preferences = {
      theme: ui.theme === undefined ? preferences.theme : loadTheme(ui.theme, path),
      glyphs: ui.glyphs ?? preferences.glyphs,
      mouse: ui.mouse ?? preferences.mouse,
      bell: notify.bell ?? preferences.bell,
      keyTables: [...preferences.keyTables, ...(Object.keys(keys).length > 0 ? [{ path, keys }] : [])],
    };
  }
  return preferences;
}

/** A config that has been broken since the run began must not lock the operator out of it. */
export function usablePreferences(place: ConfigPlace): { preferences: Preferences; problem: string | null } {
  try {
    return { preferences: loadPreferences(place), problem: null };
  } catch (error) {
    return { preferences: DEFAULT_PREFERENCES, problem: errorMessage(error) };
  }
}

/** Has every screen of this process drawn for a terminal. */
export function dressFor({ colorDepth, locale }: TerminalInfo, { theme, glyphs }: Preferences): void {
  // With no locale at all, as in a container, the terminal is nearly always a modern one.
  const lacksUnicode = glyphs !== 'unicode' && locale !== '' && !/utf-?8/i.test(locale);
  const asked = glyphs === 'ascii' ? 'signs' : 'no';
  setAppearance({ theme, colorDepth, ascii: lacksUnicode ? 'all' : asked });
}
