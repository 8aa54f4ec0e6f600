import { type CommandNode, forEachChild, type Pipeline, parse, type SyntaxNode } from 'unbash';

interface Insertion {
  at: number;
  text: string;
}

/** Their exit code 1 only says that no line matched. */
const SEARCHES = /^(grep|egrep|fgrep|rg|ag)$/;
/** With one of these a search prints no lines, so it is there for its exit code. */
const SILENT_SEARCH = /^(-[A-Za-z]*[qc][A-Za-z]*|--quiet|--silent|--count)$/;
const COMPARISONS = /^(diff|cmp)$/;
const ENDED_BY_CLOSED_PIPE = 141;
/** Past this much output, what feeds `head` is taken to be endless, as `yes` is. */
const DRAINED_BYTES = 64 * 2 ** 20;

/**
 * Rewrites a shell line so that a pipeline fails when any of its commands does. Unlike `pipefail`, it leaves
 * alone a pipeline that tests its input, such as `! make | grep -q warning`, and forgives a closed pipe.
 * `notes` is the start of the paths of the files in which commands note their failures.
 */
export function withStrictPipelines(line: string, notes: string): string {
  const pipelines = line.includes('|') && !/PIPESTATUS|pipefail/.test(line) ? findPipelines(line) : [];
  if (pipelines.length === 0) return line;

  const insertions = pipelines.flatMap((pipeline, index) => insertionsFor(pipeline, line, index));
  let rewritten = '';
  let copiedUpTo = 0;
  for (const { at, text } of insertions.sort((first, second) => first.at - second.at)) {
    rewritten += line.slice(copiedUpTo, at) + text;
    copiedUpTo = at;
  }
  return `${helpers(notes)} ${rewritten}${line.slice(copiedUpTo)}`;
}

/** On one line, so that the shell's messages keep the user's line numbers. */
function helpers(notes: string): string {
  const note = `'${notes.replaceAll("'", "'\\''")}'"$1"`;
  return [
    `enbanc_note() { enbanc_code=$?; case $enbanc_code in 0|${ENDED_BY_CLOSED_PIPE}|"$2") ;;`,
    `*) echo "$enbanc_code" >>${note};; esac; };`,
    `enbanc_status() { enbanc_code=$?; if [ -s ${note} ]; then read enbanc_code <${note}; : >${note}; fi;`,
    'return "$enbanc_code"; };',
  ].join(' ');
}

function findPipelines(line: string): Pipeline[] {
  const script = parse(line);
  const found: Pipeline[] = [];
  const visit = (node: SyntaxNode): void => {
    // A pipeline inside a word, as in `$(… | wc -l)`, is there for its output.
    if (node.type === 'Command') return;
    if (node.type === 'Pipeline') {
      if (node.prefixes.some(({ type }) => type === 'Negation')) return;
      if (node.commands.length > 1 && !testsItsInput(node.commands.at(-1), line)) found.push(node);
    }
    forEachChild(node, visit);
  };
  // The shell reports a syntax error better.
  if (!script.errors?.length) visit(script);
  return found;
}

function insertionsFor({ commands }: Pipeline, line: string, index: number): Insertion[] {
  const wrap = ({ pos, end }: CommandNode, before: string, after: string): Insertion[] => [
    { at: pos, text: before },
    { at: end, text: after },
  ];
  return commands.flatMap((command, place) => {
    const program = programOf(command, line);
    // Without the rest being read, a failing test run would end by the closed pipe, and look fine.
    const drain = program === 'head' ? ` && head -c ${DRAINED_BYTES} >/dev/null` : '';
    const isLast = place === commands.length - 1;
    if (isLast) return wrap(command, '{ ', `${drain}; }; enbanc_status ${index}; }`);
    const harmless = SEARCHES.test(program) ? 1 : 0;
    const opening = `${place === 0 ? '{ ' : ''}( trap 'enbanc_note ${index} ${harmless}' EXIT; `;
    return wrap(command, opening, `${drain} )`);
  });
}

function testsItsInput(command: CommandNode | undefined, line: string): boolean {
  if (command?.type !== 'Command') return false;
  const program = programOf(command, line);
  if (!SEARCHES.test(program)) return COMPARISONS.test(program);
  const textOf = ({ pos, end }: { pos: number; end: number }): string => line.slice(pos, end);
  return (
    command.args.some((word) => SILENT_SEARCH.test(textOf(word))) ||
    command.redirects.some((redirect) => /^[1&]?>\s*\/dev\/null/.test(textOf(redirect)))
  );
}

function programOf(command: CommandNode, line: string): string {
  const name = command.type === 'Command' ? command.name : undefined;
  return name ? line.slice(name.pos, name.end).replace(/.*\//, '') : '';
}
