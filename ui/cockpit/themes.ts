import { themes } from '../../themes/index.ts';
import { type MenuItem, menu } from '../dialogs/dialog.ts';
import { type Appearance, look, setAppearance } from '../style/appearance.ts';
import type { Cockpit } from './cockpit.ts';

/** The choice lasts until this terminal leaves. Enbanc writes to no config unasked. */
export function openThemes(cockpit: Cockpit): void {
  const { theme: current, ascii } = look();
  const change = (changes: Partial<Appearance>, setting: string | null): void => {
    setAppearance(changes);
    cockpit.say(setting ? `To keep it, put ${setting} under [ui] in your config.` : 'As in your config.');
  };
  const all = [...new Set([...themes, cockpit.preferences.theme])];
  const items = all.map(
    (theme): MenuItem => ({
      label: `${theme.name.padEnd(14)} ${theme.description}${theme === current ? ' (now)' : ''}`,
      choose: () => change({ theme }, theme === cockpit.preferences.theme ? null : `theme = "${theme.name}"`),
    }),
  );
  const glyphs: MenuItem =
    ascii === 'no'
      ? { key: 'a', label: 'ASCII glyphs', choose: () => change({ ascii: 'signs' }, 'glyphs = "ascii"') }
      : { key: 'a', label: 'Unicode glyphs', choose: () => change({ ascii: 'no' }, 'glyphs = "unicode"') };
  cockpit.set({ dialog: menu('Theme', [...items, glyphs], '', all.indexOf(current)) });
}
