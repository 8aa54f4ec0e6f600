import { posix } from 'node:path';
import type { Checkout } from '../../workspace/snapshots/checkout.ts';
import { commandsOf, MAKEFILES, readMakefile, tasksBefore } from './makefile.ts';
import { readManifest } from './manifest.ts';

/** All that the checks lead to, through package scripts, make targets and shell scripts. */
export type Reach = {
  /** Scripts that are run and config files that are named, from the root. */
  files: Set<string>;
  /** Names of package scripts and make targets. */
  tasks: Set<string>;
  /** Every word of every command, which tells what tools are in use. */
  words: Set<string>;
};

type Read = (path: string) => Promise<string | null>;
type Command = { line: string; folder: string };

const PACKAGE_MANAGER = /^(npm|pnpm|yarn|bun|turbo|npm-run-all|run-s|run-p)$/;
const INTERPRETER = /^((ba|z|da)?sh|source|\.|node|tsx|ts-node|deno|bun|python[\d.]*|ruby|perl)$/;
const WRAPPER =
  /^(\w+=.*|env|cross-env|exec|time|timeout|\d+[smh]?|npx|uv|poetry|bundle|run|if|then|else|do|!)$/;
const FOLDER_FLAG = /^(-C|--prefix|--dir|--cwd|--directory)$/;
const CONFIG_FLAG = /^(-c|-f|--config|--config-file|--rcfile|--require|--import)$/;
const TOOLING =
  /(^|[/_.-])(scripts?|tools?|tasks?|ci|dev|hack|\w*(tests?|check|lint|verify|validate)\w*|specs?|run(ner)?)[/_.-]|(test|check|lint)s?$/i;
const SHELL_SCRIPT = /^#!.*\b(ba|z|da)?sh\b/;

const RUNNER_CONFIGS = /^(package\.json|\.mocharc\.\w+|(jest|vitest|vite)\.config\.\w+)$/;
/** Where a runner's config names the files that it loads before the tests. */
const SET_UP = /\b(?:setupFiles\w*|globalSetup|require|file)["']?\s*:\s*(\[[^\]]*\]|(?:\n\s*- .*)+|.*)/g;

/** All that checks lead to in a tree, with the set-up files that the runners' configs name. */
export async function traceChecksIn(
  checkout: Checkout,
  tree: string,
  checks: string[],
  subfolder: string,
): Promise<Reach> {
  const files = await checkout.files(tree);
  const reach = await traceChecks(checks, subfolder, async (path) =>
    files.has(path) ? checkout.readFile(tree, path) : null,
  );
  const usesRunner = ['jest', 'vitest', 'mocha'].some((runner) => reach.words.has(runner));
  const configs = usesRunner
    ? [...files.keys()].filter((path) => RUNNER_CONFIGS.test(posix.basename(path)))
    : [];
  for (const [config, text] of await checkout.readFiles(tree, configs)) {
    const names = [...text.matchAll(SET_UP)].flatMap(
      ([, list = '']) => list.replaceAll('<rootDir>', '.').match(/[\w@./-]+/g) ?? [],
    );
    const paths = names.flatMap((name) =>
      ['', '.js', '.ts'].map((ending) => posix.join(posix.dirname(config), name + ending)),
    );
    for (const path of paths.filter((each) => files.has(each))) reach.files.add(path);
  }
  return reach;
}

/** `read` gives the files as they were before the change. */
export async function traceChecks(checks: string[], subfolder: string, read: Read): Promise<Reach> {
  const reach: Reach = {
    files: new Set(),
    tasks: new Set(['test', 'pretest', 'posttest']),
    words: new Set(),
  };
  const pending: Command[] = checks.map((line) => ({ line, folder: subfolder }));
  const seen = new Set<string>();
  for (const { line, folder: start } of pending) {
    if (seen.has(`${start}\0${line}`)) continue;
    seen.add(`${start}\0${line}`);
    let folder = start;
    for (const words of splitCommands(line)) {
      if (words[0] === 'cd') {
        folder = /[$`]/.test(words[1] ?? '$') ? folder : posix.join(folder, words[1] ?? '');
      } else pending.push(...(await follow(words, folder, reach, read)));
    }
  }
  return reach;
}

/** Notes what one command names, and returns the commands that it runs in turn. */
async function follow(words: string[], cwd: string, reach: Reach, read: Read): Promise<Command[]> {
  for (const word of words) reach.words.add(posix.basename(word));
  const [program = '', ...rest] = words.slice(words.findIndex((word) => !WRAPPER.test(word)));
  const args = rest.flatMap((word) => (word.startsWith('--') ? word.split('=') : [word]));
  const valuesOf = (flag: RegExp): string[] => args.filter((_, place) => flag.test(args[place - 1] ?? ''));
  const folders = valuesOf(FOLDER_FLAG);
  const folder = posix.join(cwd, ...folders);
  const configs = valuesOf(CONFIG_FLAG);
  const operands = args.filter((word) => !/^-|=/.test(word) && ![...folders, ...configs].includes(word));
  const name = posix.basename(program);

  const lines: string[] = [];
  if (PACKAGE_MANAGER.test(name)) lines.push(...(await followScripts(operands, folder, reach, read)));
  if (name === 'make') lines.push(...(await followTargets(operands, folder, reach, read)));
  const runsFile = INTERPRETER.test(name) && !args.includes('-m') && !args.includes('--check');
  if (runsFile && name.endsWith('sh')) lines.push(...configs);
  const scripts = runsFile ? operands.filter((word) => word !== 'run').slice(0, 1) : [];
  for (const named of [program, ...scripts, ...configs]) {
    const path = posix.join(folder, named);
    const text = await read(path);
    if (text === null) continue;
    const isShell = path.endsWith('.sh') || SHELL_SCRIPT.test(text);
    // A check may also run the program that is being worked on, which is no part of the check.
    if (isShell || configs.includes(named) || TOOLING.test(path)) reach.files.add(path);
    if (isShell) lines.push(text);
  }
  return lines.map((line) => ({ line, folder }));
}

async function followScripts(
  operands: string[],
  folder: string,
  reach: Reach,
  read: Read,
): Promise<string[]> {
  const { scripts } = readManifest((await read(posix.join(folder, 'package.json'))) ?? '');
  const matching = (word: string): string[] =>
    word.endsWith('*')
      ? Object.keys(scripts).filter((name) => name.startsWith(word.replace(/\*+$/, '')))
      : [word];
  const names = operands.flatMap(matching).flatMap((name) => [`pre${name}`, name, `post${name}`]);
  for (const name of names) reach.tasks.add(name);
  return names.flatMap((name) => (Object.hasOwn(scripts, name) ? (scripts[name] ?? []) : []));
}

async function followTargets(
  operands: string[],
  folder: string,
  reach: Reach,
  read: Read,
): Promise<string[]> {
  const texts = await Promise.all(MAKEFILES.map((name) => read(posix.join(folder, name))));
  const makefile = readMakefile(texts.find((text) => text !== null) ?? '');
  const first = makefile.rules.flatMap(({ targets }) => targets).find((target) => !target.startsWith('.'));
  const targets = new Set(operands.length > 0 ? operands : [first ?? 'all']);
  for (const target of targets) {
    reach.tasks.add(target);
    for (const task of tasksBefore(makefile, target)) targets.add(task);
  }
  return [...targets]
    .flatMap((target) => commandsOf(makefile, target))
    .map((line) => line.replace(/^[@+-]+/, ''));
}

/** The words of each simple command. Enough of the shell to see what is named; nothing is expanded. */
function splitCommands(line: string): string[][] {
  const commands: string[][] = [[]];
  const tokens = line.replaceAll('\\\n', ' ').match(/#.*|(?:"[^"]*"|'[^']*'|[^\s;&|()"'])+|[;&|()\n]/g) ?? [];
  for (const token of tokens) {
    if (/^[;&|()\n#]/.test(token)) commands.push([]);
    else commands.at(-1)?.push(token.replaceAll(/"([^"]*)"|'([^']*)'/g, '$1$2'));
  }
  return commands.filter((words) => words.length > 0);
}
