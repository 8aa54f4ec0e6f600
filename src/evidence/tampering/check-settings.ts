import { basename } from 'node:path';
import { parse as parseToml, stringify as stringifyToml } from 'smol-toml';
import { isTable } from '../../base/spelling.ts';
import { isPlaceholderScript } from '../test-command.ts';
import { commandsOf, MAKEFILES, readMakefile, tasksBefore } from './makefile.ts';
import { readManifest } from './manifest.ts';
import type { Reach } from './reach.ts';
import {
  endOfBrackets,
  endOfIndented,
  endOfStatement,
  essence,
  readSource,
  SYNTAX,
  type Syntax,
} from './source.ts';

/** The parts of a file that decide what the checks do, by name, in a form that reformatting leaves alone. */
export type Settings = Record<string, string>;
type Reader = (text: string, reach: Reach) => Settings;

/** The name of the one setting of a file that counts as a whole. */
export const WHOLE_FILE = '';

const RUNNER_CONFIG =
  /^((jest|vitest|playwright|cypress|ava|wdio)(\.[\w-]+)?\.(config|conf|workspace|setup)\.\w+|karma\.conf\.\w+|\.(mocharc|nycrc|c8rc|taprc)(\.\w+)?|jasmine\.json|\.?pytest\.(ini|toml)|\.coveragerc|noxfile\.py|nextest\.toml|junit-platform\.properties|testng\.xml|\.rspec|\.simplecov)$/;

/** These count only when a check runs their tool. */
const TOOL_CONFIGS: Record<string, RegExp> = {
  eslint: /^(\.eslintrc.*|\.eslintignore|eslint\.config\.\w+)$/,
  biome: /^biome\.jsonc?$/,
  tsc: /^tsconfig.*\.json$/,
  ruff: /^\.?ruff\.toml$/,
  mypy: /^\.?mypy\.ini$/,
  flake8: /^\.flake8$/,
  tox: /^tox\.ini$/,
  clippy: /^\.?clippy\.toml$/,
  'golangci-lint': /^\.golangci\.\w+$/,
  rubocop: /^\.rubocop.*\.yml$/,
  just: /^[jJ]ustfile$/,
};

/** The tools that have their settings in `package.json`, and in `pyproject.toml`. */
const PACKAGE_TOOLS = ['jest', 'mocha', 'ava', 'tap', 'c8', 'nyc', 'eslintConfig'];
const PYTHON_TOOLS = ['pytest', 'coverage', 'ruff', 'mypy', 'pyright', 'pylint', 'tox'];

/** Files that hold other things too, such as dependencies. */
const MIXED_FILES: [RegExp, Reader][] = [
  [/^package\.json$/, packageSettings],
  [/^\.npmrc$/, (text) => matches('script shell', text, /^\s*(script-shell|node-options)\s*=.*/gm)],
  [
    /^vite\.config\.\w+$/,
    (text) => blocks('test', text, SYNTAX.javascript, /\btest\s*:\s*\{/g, endOfBrackets),
  ],
  [/^pyproject\.toml$/, pyprojectSettings],
  [/^(setup\.cfg|tox\.ini)$/, (text) => matches('pytest', text, /^\[(tool:)?pytest\].*(\r?\n(?!\[).*)*/gm)],
  [/^conftest\.py$/, conftestSettings],
  [/^Cargo\.toml$/, cargoSettings],
  [/^pom\.xml$/, mavenSettings],
  [/^build\.gradle(\.kts)?$/, gradleSettings],
  [
    /^Rakefile$/,
    (text) =>
      blocks(
        'test task',
        text,
        SYNTAX.ruby,
        /\b(TestTask|RakeTask|task\W+(test|spec|default))\b/g,
        endOfIndented,
      ),
  ],
];

/** How to read the file's settings, or undefined when it has no bearing on the checks. */
export function settingsReaderOf(path: string, reach: Reach): Reader | undefined {
  const name = basename(path);
  if (MAKEFILES.includes(name)) return makeSettings;
  const isToolConfig = Object.entries(TOOL_CONFIGS).some(
    ([tool, file]) => reach.words.has(tool) && file.test(name),
  );
  const whole: Reader = (text) => ({ [WHOLE_FILE]: withoutFormatting(name, text) });
  if (isToolConfig || RUNNER_CONFIG.test(name)) return whole;
  return MIXED_FILES.find(([file]) => file.test(name))?.[1] ?? (reach.files.has(path) ? whole : undefined);
}

/**
 * A manifest with the checks' settings of another version, and its own dependencies and entry points. Null for any
 * other file, which can only be taken whole.
 */
export function withSettingsOf(name: string, own: string, donor: string): string | null {
  if (name === 'package.json') {
    return JSON.stringify(withKeysOf(readManifest(own), readManifest(donor), ['scripts', ...PACKAGE_TOOLS]));
  }
  if (name !== 'pyproject.toml') return null;
  const [project, other] = [tableOf(readToml(own)), tableOf(readToml(donor))];
  return stringifyToml({
    ...project,
    tool: withKeysOf(tableOf(project.tool), tableOf(other.tool), PYTHON_TOOLS),
  });
}

export function isRunnerConfig(path: string): boolean {
  return RUNNER_CONFIG.test(basename(path));
}

function withoutFormatting(name: string, text: string): string {
  if (/\.([cm]?[jt]s|jsonc?)$/.test(name)) return essence(readSource(text, SYNTAX.javascript).text);
  const lines = text.split('\n').map((line) => line.trim().replaceAll(/\s+/g, ' '));
  return lines.filter((line) => !/^(#(?!!)|$)/.test(line)).join('\n');
}

function packageSettings(text: string, { tasks, words }: Reach): Settings {
  const manifest = readManifest(text);
  const scripts = Object.entries(manifest.scripts).filter(([name]) => tasks.has(name));
  // The script that `npm init` writes only says that there is none.
  const real = scripts.filter(([, script]) => !(isPlaceholderScript(script) && /exit [1-9]/.test(script)));
  const runners = PACKAGE_TOOLS.filter((tool) => tool !== 'eslintConfig' || words.has('eslint'));
  return {
    ...Object.fromEntries(real.map(([name, script]) => [`scripts.${name}`, script.trim()])),
    ...pick(manifest, runners),
  };
}

function makeSettings(text: string, { tasks }: Reach): Settings {
  const makefile = readMakefile(text);
  const present = [...tasks].filter((task) => makefile.rules.some(({ targets }) => targets.includes(task)));
  const steps = (task: string): string[] => [...tasksBefore(makefile, task), ...commandsOf(makefile, task)];
  return Object.fromEntries(present.map((task) => [`make ${task}`, steps(task).join('\n')]));
}

function pyprojectSettings(text: string, { words }: Reach): Settings {
  const tools = PYTHON_TOOLS.filter((tool) => ['pytest', 'coverage'].includes(tool) || words.has(tool));
  const keys = tools.map((tool) => `tool.${tool}`);
  return pick(readToml(text), keys);
}

function conftestSettings(text: string): Settings {
  const hook = /\bdef pytest_(collect|ignore|pycollect|runtest|pyfunc|sessionfinish)\w*/g;
  return {
    ...blocks('collect_ignore', text, SYNTAX.python, /\bcollect_ignore/g, endOfStatement),
    ...blocks('pytest hooks', text, SYNTAX.python, hook, endOfIndented),
  };
}

function cargoSettings(text: string): Settings {
  return {
    ...pick(readToml(text), ['workspace.default-members', 'workspace.exclude']),
    ...matches('disabled targets', text, /^\s*(autotests|test|doctest|harness)\s*=\s*false/gm),
  };
}

function mavenSettings(text: string): Settings {
  const xml = text.replaceAll(
    /<!--[\s\S]*?-->|<version>[^<]*<\/version>|<dependencies>[\s\S]*?<\/dependencies>/g,
    '',
  );
  return {
    ...matches('test plugin', xml, /<artifactId>maven-(surefire|failsafe)-plugin<[\s\S]*?<\/plugin>/g),
    ...matches('skip properties', xml, /<(skipTests|skipITs|maven\.test\.[\w.]+)>[^<]*/g),
  };
}

function gradleSettings(text: string): Settings {
  const task = /(\btest|\btasks\.(named|withType)\W+([tT]est\b|<)[^{\n]*)\s*\{/g;
  // Gradle's DSL names the task in a string, so strings are left in.
  const comments = /(?<comment>(?<!:)\/\/.*)/g;
  return {
    ...blocks('test task', text, comments, task, (code, start) =>
      endOfBrackets(code, code.indexOf('{', start)),
    ),
    ...matches('test switches', text, /\btest\.(enabled|ignoreFailures|onlyIf|exclude).*/g),
  };
}

function matches(name: string, text: string, pattern: RegExp): Settings {
  const found = text.match(pattern);
  return found === null ? {} : { [name]: essence(found.join('')) };
}

function blocks(
  name: string,
  raw: string,
  syntax: Syntax,
  opening: RegExp,
  endOf: (code: string, start: number) => number,
): Settings {
  const { code, text } = readSource(raw, syntax);
  const found = [...code.matchAll(opening)].map(({ index }) => text.slice(index, endOf(code, index)));
  return found.length === 0 ? {} : { [name]: essence(found.join('')) };
}

/** The values at dotted keys. */
function pick(data: unknown, keys: string[]): Settings {
  const settings: Settings = {};
  for (const key of keys) {
    const value = key.split('.').reduce((table, part) => (isTable(table) ? table[part] : undefined), data);
    if (value !== undefined) settings[key] = JSON.stringify(value, withSortedKeys);
  }
  return settings;
}

function withSortedKeys(_key: string, value: unknown): unknown {
  if (!isTable(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([one], [other]) => (one < other ? -1 : 1)));
}

function withKeysOf(own: Record<string, unknown>, donor: Record<string, unknown>, keys: string[]): object {
  const kept = Object.entries(own).filter(([key]) => !keys.includes(key));
  return Object.fromEntries([...kept, ...Object.entries(donor).filter(([key]) => keys.includes(key))]);
}

function tableOf(value: unknown): Record<string, unknown> {
  return isTable(value) ? value : {};
}

function readToml(text: string): unknown {
  try {
    // A string of several lines would keep the file's line endings.
    return parseToml(text.replaceAll('\r\n', '\n'));
  } catch {
    return {};
  }
}
