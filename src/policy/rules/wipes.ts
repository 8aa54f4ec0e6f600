import { homedir } from 'node:os';
import { join, relative, resolve } from 'node:path';
import type { Part } from '../shell/split.ts';
import { programName } from '../shell/word.ts';
import { hasOption, operands } from './options.ts';
import type { Scene } from './scene.ts';

const HOME = /^(~|\$HOME|\$\{HOME\})(?=\/|$)/;
const HERE = /^(\$PWD|\$\{PWD\}|\$\(pwd\)|`pwd`)(?=\/|$)/;
const ROOT = /^\$\(git rev-parse --show-toplevel\)(?=\/|$)/;
/** `*`, `.*` and `.[!.]*`, as the last name of a path. */
const ALL_INSIDE = /(?<=^|\/)(\.(\[[!^]\.\])?)?\*\/?$/;

/** Whether a command is an `rm -r` of the work, of its history, or of a folder around them. */
export function wipesWork({ words: [program, ...args], folder }: Part, scene: Scene): boolean {
  if (programName(program?.text ?? '') !== 'rm' || !hasOption(args, '-r', '-R', '--recursive')) return false;
  // `"$dir"/*` is `/*` if the variable is empty.
  const texts = operands(args).flatMap(({ text, whenEmpty }) => [text, whenEmpty ?? '']);
  return texts.some((text) => {
    const path = text.replace(HOME, homedir).replace(HERE, '.').replace(ROOT, '.').replace(ALL_INSIDE, '.');
    // An agent's hook may not be told its true folder, so a line that names none is taken to run at the root.
    const places = folder === '.' && !path.startsWith('/') ? [scene.cwd, ...scene.precious] : scene.precious;
    const target = resolve(scene.cwd, folder, path);
    return text !== '' && places.some((place) => wouldWipe(target, place));
  });
}

function wouldWipe(target: string, place: string): boolean {
  const isAround = !/^\.\.(\/|$)/.test(relative(target, place));
  return isAround || ['.git', '.git/objects', '.git/refs'].some((name) => target === join(place, name));
}
