import { themes } from '../../themes/index.ts';
import { openMenu } from '../state/dialog.ts';
import type { MenuItem } from '../state/dialog-kinds.ts';
import { getTerminal } from '../state/terminal.ts';
import { say } from '../state/toast.ts';
import { setUi } from '../state/ui.ts';
import { type Appearance, look, setAppearance } from '../style/appearance.ts';

/** The choice lasts until this terminal leaves. Enbanc writes to no config unasked. */
export function openThemes(): void {
  const { theme: current, ascii } = look();
  const change = (changes: Partial<Appearance>, setting: string | null): void => {
    setAppearance(changes);
    setUi({ look: look() });
    say(setting ? `To keep it, put ${setting} under [ui] in your config.` : 'As in your config.');
  };
  const { theme: configured } = getTerminal();
  const all = [...new Set([...themes, configured])];
  const items = all.map(
    (theme): MenuItem => ({
      label: `${theme.name.padEnd(14)} ${theme.description}${theme === current ? ' (now)' : ''}`,
      choose: () => change({ theme }, theme === configured ? null : `theme = "${theme.name}"`),
    }),
  );
  const glyphs: MenuItem =
    ascii === 'no'
      ? { key: 'a', label: 'ASCII glyphs', choose: () => change({ ascii: 'signs' }, 'glyphs = "ascii"') }
      : { key: 'a', label: 'Unicode glyphs', choose: () => change({ ascii: 'no' }, 'glyphs = "unicode"') };
  openMenu(() => ({ title: 'Theme', items: [...items, glyphs], selected: all.indexOf(current) }));
}
