import { join } from 'node:path';
import { expect, test } from 'vitest';
import { themes } from '../../themes/index.ts';
import { loadTheme } from '../../ui/style/theme-file.ts';
import { makeFolder, openFolder } from '../support/repository.ts';

function load(text, name = 'mine.toml') {
  const folder = openFolder(makeFolder());
  folder.write({ 'mine.toml': text });
  return loadTheme(name, join(folder.dir, 'enbanc.toml'));
}

function contrast(first, second) {
  const luminance = (hex) => {
    const [red, green, blue] = [1, 3, 5].map((start) => {
      const value = Number.parseInt(hex.slice(start, start + 2), 16) / 255;
      return value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4;
    });
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
  };
  const [darker, lighter] = [luminance(first), luminance(second)].sort((one, other) => one - other);
  return (lighter + 0.05) / (darker + 0.05);
}

test.each(themes.filter(({ canvas }) => canvas))(
  'every colour of $name can be read on its grounds',
  (theme) => {
    const { added, removed, ...inks } = theme.palette;
    const least = theme.name === 'high-contrast' ? 7 : 4;
    const unreadable = [theme.canvas.background, added, removed]
      .filter(Boolean)
      .flatMap((ground) =>
        Object.entries(inks).filter(([, ink]) => contrast(theme.canvas.ansi[ink] ?? ink, ground) < least),
      );
    expect(unreadable).toEqual([]);
  },
);

test('a theme file changes what it names, and takes the rest from its base', () => {
  const { palette, canvas } = load('\ufeffbase = "Light"\r\ngood = "#0A0B0C"\r\nbackground = 230');
  expect(palette).toMatchObject({ good: '#0A0B0C', added: '#dcf5df' });
  expect(canvas).toMatchObject({ foreground: '#22262e', background: 230 });
});

test('a built-in theme is found in either spelling', () => {
  expect(load('', 'Colorblind').name).toBe('colour-blind');
});

test.each([
  ['good = "green"', 'mine.toml', /mine\.toml:1: good: is no colour/],
  ['god = 1', 'mine.toml', /Did you mean "good"/],
  ['background = "#000000"', 'mine.toml', /Set both/],
  ['', 'drak', /ui\.theme: "drak" is not built in.*Did you mean "dark"/],
])('%j as %s is refused', (text, name, message) => {
  expect(() => load(text, name)).toThrow(message);
});
