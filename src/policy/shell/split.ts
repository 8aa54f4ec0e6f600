import { posix } from 'node:path';
import { type AndOr, type Command, forEachChild, parse, type Redirection, type SyntaxNode } from 'unbash';
import { variablesSetBy, withEmptyVariables } from './variables.ts';
import { literal, readWord, spell, type Word } from './word.ts';
import { unwrap } from './wrappers.ts';

/** One program that a line would start, or one thing that the shell itself would do. */
export interface Part {
  words: Word[];
  /** Why its words do not tell all that it does, as a phrase to follow it. No rule allows such a part. */
  doubt: string | null;
  /** The same wherever it stands in a line. Null when what it does depends on the rest of the line. */
  name: string | null;
  /** Where `cd FOLDER &&` has taken it, from where the line began. Any other `cd` may have failed, and is left out. */
  folder: string;
}

/** What surrounds a command. */
interface Setting {
  /** Its input comes from a pipe or a redirection. */
  isFed: boolean;
  /** How many shells and wrappers deep it is. */
  depth: number;
  folder: string;
  /** Those that the line has set so far. It grows as the line is read. */
  variables: Set<string>;
}

const START = { isFed: false, depth: 0, folder: '.' };
const DEEPEST = 12;
const SINKS = new Set(['/dev/null', '/dev/stdout', '/dev/stderr']);

/** All the commands of a shell line: in lists, pipelines, loops and substitutions, and behind wrappers. */
export function splitLine(line: string, setting: Setting = { ...START, variables: new Set() }): Part[] {
  try {
    return partsOf(parse(line), setting);
  } catch {
    // Nesting has overflowed the stack.
    return [doubtful('is nested too deeply to be read')];
  }
}

export function splitArgv(argv: string[]): Part[] {
  return invocation(argv.map(literal), { ...START, variables: new Set() });
}

function partsOf(node: SyntaxNode, setting: Setting): Part[] {
  if (node.type === 'AndOr') return partsOfList(node, setting);
  const parts = node.type === 'Command' ? simpleCommand(node, setting) : [];
  for (const name of variablesSetBy(node)) setting.variables.add(name);
  const doubt = doubtAbout(node);
  if (doubt) parts.push(doubtful(doubt));
  forEachChild(node, (child) => {
    const isFed = setting.isFed || feeds(node, child);
    parts.push(...partsOf(child, { ...setting, isFed }));
  });
  return parts;
}

function partsOfList({ commands, operators }: AndOr, setting: Setting): Part[] {
  const isChain = operators.every((operator) => operator === '&&');
  let { folder } = setting;
  return commands.flatMap((command) => {
    const parts = partsOf(command, { ...setting, folder });
    const [program, target] = parts[0]?.words ?? [];
    if (isChain && command.type === 'Command' && program?.text === 'cd') folder = folderAfter(folder, target);
    return parts;
  });
}

/** A folder that cannot be known is taken for the one in which the line began. */
function folderAfter(folder: string, target: Word | undefined): string {
  if (target?.kind !== 'literal' || /^[-~]/.test(target.text)) return START.folder;
  return posix.join(target.text.startsWith('/') ? '/' : folder, target.text);
}

function simpleCommand(command: Command, setting: Setting): Part[] {
  const args = command.args.map(
    (arg): Word =>
      arg.type === 'Word'
        ? { ...readWord(arg), whenEmpty: withEmptyVariables(arg, setting.variables) }
        : { text: arg.text, kind: 'unknown' },
  );
  const words = command.name ? [readWord(command.name), ...args] : [];
  const isFed = setting.isFed || command.redirects.some(isInput);
  const parts = invocation(words, { ...setting, isFed }, command.redirects.flatMap(inlineInput));

  const assignments = command.prefix.filter((item) => item.type === 'Assignment');
  const outputs = command.redirects.flatMap(writtenFile);
  if (assignments.length === 0 && outputs.length === 0) return parts;

  const doubt = outputs.length > 0 ? `writes to ${spell(outputs)}` : `sets ${assignments[0]?.name}`;
  const values = assignments.map(({ value }) => (value.type === 'Word' ? readWord(value) : null));
  const isFixed = !isFed && [...words, ...outputs, ...values].every((word) => word?.kind === 'literal');
  const spelling = [
    ...assignments.map(({ text }) => text),
    spell(words),
    ...outputs.map((file) => `> ${spell([file])}`),
  ];
  const name = isFixed ? spelling.join(' ').trim() : null;
  return [{ words, doubt, name, folder: setting.folder }, ...parts.map((part) => ({ ...part, doubt, name }))];
}

/** `inputs` are the texts that the line itself gives it to read, which a shell would run. */
function invocation(words: Word[], setting: Setting, inputs: string[] = []): Part[] {
  if (words.length === 0) return [];
  if (setting.depth > DEEPEST) return [doubtful('is nested too deeply to be read')];
  const isFixed = !setting.isFed && words.every(({ kind }) => kind === 'literal');
  const name = isFixed ? spell(words) : null;
  const wrapping = unwrap(words, inputs);
  const { folder } = setting;
  if (!wrapping) return [{ words, doubt: null, name, folder }];

  const deeper = { ...setting, depth: setting.depth + 1 };
  const inner = [
    ...wrapping.commands.flatMap((command) => invocation(command, deeper, inputs)),
    ...wrapping.lines.flatMap((line) => splitLine(line, deeper)),
  ];
  if (wrapping.isTransparent) return inner;
  const doubt = 'runs other commands';
  return [{ words, doubt, name, folder }, ...inner.map((part) => ({ ...part, doubt, name }))];
}

function doubtAbout(node: SyntaxNode): string | null {
  switch (node.type) {
    case 'Script':
      return node.errors?.[0] ? `cannot be read (${node.errors[0].message})` : null;
    case 'CommandExpansion':
    case 'ProcessSubstitution':
    case 'ArithmeticCommandExpansion':
      return node.script ? null : 'has a substitution that cannot be read';
    case 'Function':
      return `defines ${node.name.text}`;
    case 'For':
    case 'Select':
      // Such names, PATH among them, steer the commands that follow.
      return /^([A-Z_]{2,}|path)$/.test(node.name.text) ? `sets ${node.name.text}` : null;
    case 'Redirected': {
      const outputs = node.redirects.flatMap(writtenFile);
      return outputs.length > 0 ? `writes to ${spell(outputs)}` : null;
    }
    default:
      return null;
  }
}

function feeds(node: SyntaxNode, child: SyntaxNode): boolean {
  if (node.type === 'Pipeline') return child !== node.commands[0];
  if (node.type === 'ProcessSubstitution') return node.operator === '>';
  return node.type === 'Redirected' && node.redirects.some(isInput);
}

function isInput({ operator }: Redirection): boolean {
  return operator.startsWith('<');
}

function inlineInput(redirection: Redirection): string[] {
  if (redirection.type === 'HereDoc') return [redirection.body.text];
  return redirection.type === 'HereString' && redirection.target ? [redirection.target.value] : [];
}

function writtenFile(redirection: Redirection): Word[] {
  if (redirection.type !== 'Redirect' || !redirection.target || !redirection.operator.includes('>'))
    return [];
  const file = readWord(redirection.target);
  const isDescriptor = redirection.operator === '>&' && /^(\d+|-)$/.test(file.text);
  return isDescriptor || SINKS.has(file.text) ? [] : [file];
}

function doubtful(doubt: string): Part {
  return { words: [], doubt, name: null, folder: START.folder };
}
