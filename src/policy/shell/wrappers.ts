import { programName, type Word } from './word.ts';

/** What a program that starts other commands would start. */
export interface Wrapping {
  commands: Word[][];
  lines: string[];
  /** The wrapper adds nothing of its own, so the commands alone decide. Otherwise they can only deny it. */
  isTransparent: boolean;
}

const SHELLS = ['sh', 'bash', 'zsh', 'dash', 'ksh', 'ash', 'fish', 'csh', 'tcsh'];

/** For each wrapper, the arguments that may stand before its command without changing what that does. */
const PREAMBLES = new Map([
  ['command', /^(-- )?$/],
  ['builtin', /^$/],
  ['exec', /^$/],
  ['env', /^(-- )?$/],
  ['time', /^(-p )?$/],
  ['nice', /^(-n ?-?\d+ |-\d+ )?$/],
  ['stdbuf', /^(-[ioe] ?\w+ )+$/],
  ['timeout', /^(-[ks] ?\w+ |--(kill-after|signal)=\w+ |--foreground |--preserve-status )*[\d.]+[smhd]? $/],
  ['xargs', /^(-[0rt]+ |--null |--no-run-if-empty |-[nLP] ?\d+ |-d ?\S+ |-I ?\{\} )*$/],
]);
const LONGEST_PREAMBLE = 10;

/** These change who runs a command, where or how often, in ways that are not followed here. */
const OPAQUE = [
  'sudo',
  'doas',
  'su',
  'nohup',
  'setsid',
  'flock',
  'watch',
  'parallel',
  'ionice',
  'chroot',
  'busybox',
];
/** These can be given a command as one word. */
const LINE_TAKERS = ['su', 'flock', 'watch', 'parallel', 'git'];
const FIND_ACTIONS = ['-exec', '-execdir', '-ok', '-okdir'];

/** The programs whose whole purpose is to run whatever they are given. */
export const LAUNCHERS = new Set([...SHELLS, ...PREAMBLES.keys(), ...OPAQUE, 'eval', 'source', '.']);

/** Null for a command that wraps no other. */
export function unwrap(words: Word[], inputs: string[]): Wrapping | null {
  const [program, ...args] = words as [Word, ...Word[]];
  const name = programName(program.text);
  const texts = args.map(({ text }) => text);
  if (SHELLS.includes(name)) return shell(texts, inputs);
  if (name === 'eval') return { commands: [], lines: [texts.join(' ')], isTransparent: false };
  if (name === 'find') return find(words);
  if (name === 'triad' || name === 'enbanc') return gateExec(name, words);
  if (name === 'git' && texts.includes('submodule') && texts.includes('foreach')) return guess(name, args);
  if (name === 'command' && /^-[vV]$/.test(texts[0] ?? '')) return null;
  if (!PREAMBLES.has(name) && !OPAQUE.includes(name)) return null;
  return afterPreamble(program.text, args) ?? guess(name, args);
}

/** Never transparent: it has its own grammar and start-up files. Any argument may be its script. */
function shell(args: string[], inputs: string[]): Wrapping {
  const option = args.findIndex((arg) => /^-[a-z]*c[a-z]*$/i.test(arg));
  return { commands: [], lines: option === -1 ? inputs : args.slice(option + 1), isTransparent: false };
}

function afterPreamble(program: string, args: Word[]): Wrapping | null {
  const pattern = PREAMBLES.get(program);
  const spelled = (count: number): string =>
    args
      .slice(0, count)
      .map(({ text }) => `${text} `)
      .join('');
  const start = args
    .slice(0, LONGEST_PREAMBLE)
    .findIndex(({ text }, index) => /^[^-=][^=]*$/.test(text) && pattern?.test(spelled(index)));
  if (start === -1 || args.slice(0, start).some(({ kind }) => kind !== 'literal')) return null;
  const command = args.slice(start);
  const fromInput: Word = { text: '…', kind: 'unknown' };
  return {
    commands: [program === 'xargs' ? [...filledIn(command, 'unknown'), fromInput] : command],
    lines: [],
    isTransparent: true,
  };
}

/** Where a wrapper's options cannot be followed, a command is looked for by the programs that matter. */
function guess(wrapper: string, args: Word[]): Wrapping {
  const start = args.findIndex(({ text }) => ['git', 'rm', 'find', ...SHELLS].includes(programName(text)));
  if (start !== -1) return { commands: [args.slice(start)], lines: [], isTransparent: false };
  const lines = args.map(({ text }) => text).filter((text) => /\s/.test(text));
  return { commands: [], lines: LINE_TAKERS.includes(wrapper) ? lines : [], isTransparent: false };
}

/** The search without its actions, and then each of those. */
function find(words: Word[]): Wrapping | null {
  const search: Word[] = [];
  const actions: Word[][] = [];
  let current = search;
  for (const word of words) {
    if (current === search && FIND_ACTIONS.includes(word.text)) {
      current = [];
      actions.push(current);
    } else if (
      current !== search &&
      (word.text === ';' || (word.text === '+' && current.at(-1)?.text === '{}'))
    ) {
      current = search;
    } else {
      current.push(word);
    }
  }
  if (actions.length === 0) return null;
  const commands = [search, ...actions.map((action) => filledIn(action, 'operand'))];
  return { commands, lines: [], isTransparent: true };
}

/** Where among the arguments of `enbanc` or `triad` a verb of the command gate would stand. Null for Enbanc's other commands. */
export function gateVerbAt(program: string, args: Word[]): number | null {
  if (program === 'triad') return 0;
  const groups = [['command'], ['triad'], ['protocol', 'verb', 'triad']];
  return groups.find((group) => group.every((text, at) => args[at]?.text === text))?.length ?? null;
}

/** The gate's own `exec` is judged as the command that it carries, so that the gate is asked once. */
function gateExec(program: string, words: Word[]): Wrapping | null {
  const texts = words.map(({ text }) => text);
  const verb = gateVerbAt(program, words.slice(1));
  if (verb === null || texts[verb + 1] !== 'exec') return null;
  let start = verb + 2;
  while (texts[start]?.startsWith('-')) {
    const option = texts[start];
    if (option === '--check') return null;
    start += option === '--session' || option === '--run' ? 2 : 1;
    if (option === '--') break;
  }
  const isPlain = words.slice(0, start).every(({ kind }) => kind === 'literal') && !texts[0]?.includes('/');
  return { commands: [words.slice(start)], lines: [], isTransparent: isPlain };
}

function filledIn(words: Word[], kind: Word['kind']): Word[] {
  return words.map((word) =>
    word.text.includes('{}') && word.kind === 'literal' ? { ...word, kind } : word,
  );
}
