import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import * as z from 'zod';
import { UsageError } from '../../src/base/errors.ts';
import { parseInput } from '../../src/base/parse-input.ts';
import { suggestion } from '../../src/base/suggestion.ts';
import { readToml } from '../../src/base/toml-file.ts';
import { userConfigFolder } from '../../src/config/files.ts';
import { defaultTheme, themes } from '../../themes/index.ts';
import type { Palette, Theme } from '../../themes/theme.ts';

const NOT_A_COLOR = 'is no colour. Write "#rrggbb", or a number from 0 to 255.';
const NAMES = themes.map(({ name }) => name);

const color = z
  .union(
    [
      z.int().min(0, NOT_A_COLOR).max(255, NOT_A_COLOR),
      z
        .string()
        .trim()
        .regex(/^#[\da-f]{6}$/i, NOT_A_COLOR),
    ],
    NOT_A_COLOR,
  )
  .optional();
const meanings = Object.keys(defaultTheme.palette).map((meaning) => [meaning, color]);

const themeFileSchema = z.strictObject({
  base: z.string().transform(spelling).pipe(z.enum(NAMES)).optional(),
  foreground: color,
  background: color,
  ...(Object.fromEntries(meanings) as Record<keyof Palette, typeof color>),
});

/** `name` is a built-in theme, one in the user's themes folder, or a path from the config file that names it. */
export function loadTheme(name: string, configFile: string): Theme {
  const builtIn = themes.find((theme) => theme.name === spelling(name));
  if (builtIn) return builtIn;
  const isPath = name.includes('/') || /\.toml$/i.test(name);
  const path = isPath
    ? resolve(dirname(configFile), name.replace(/^~(?=\/)/, homedir()))
    : join(userConfigFolder(), 'themes', `${name}.toml`);
  if (existsSync(path)) return readTheme(path);
  const next = isPath ? 'Check the path.' : suggestion(name, NAMES);
  throw new UsageError(
    `${configFile}: ui.theme: "${name}" is not built in, and there is no ${path}. ${next}`,
  );
}

function readTheme(path: string): Theme {
  const {
    base: baseName,
    foreground,
    background,
    ...colors
  } = parseInput(themeFileSchema, readToml(path), path);
  const base = themes.find(({ name }) => name === baseName) ?? defaultTheme;
  const canvas = {
    ansi: [],
    ...base.canvas,
    ...(foreground !== undefined && { foreground }),
    ...(background !== undefined && { background }),
  };
  if ((canvas.foreground === undefined) !== (canvas.background === undefined)) {
    throw new UsageError(
      `${path}: one of foreground and background could hide the other. Set both, or a base that has them.`,
    );
  }
  return {
    ...base,
    name: basename(path, '.toml'),
    description: 'your own',
    palette: { ...base.palette, ...colors },
    canvas:
      canvas.foreground === undefined || canvas.background === undefined
        ? null
        : { ansi: canvas.ansi, foreground: canvas.foreground, background: canvas.background },
  };
}

function spelling(name: string): string {
  return name
    .trim()
    .toLowerCase()
    .replaceAll(/[\s_]+/g, '-')
    .replace(/^colou?r-?blind$/, 'colour-blind');
}
