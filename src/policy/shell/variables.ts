import type { Word as Syntax, SyntaxNode, WordPart } from 'unbash';

/** The shell itself gives these a value. */
const ALWAYS_SET = ['HOME', 'PWD', 'RANDOM', 'UID', 'PPID', 'BASHPID'];
/** `$name`, `${name}`, and the forms that leave an empty value empty, such as `${name%/}` and `${name:-}`. */
const MAY_BE_EMPTY = /^\$(?:(\w+|[@*])|\{(\w+|[@*])(?:[%#/?^,].*|:?-)?\})$/s;
/** `${name:?}` ends the shell where the value is empty, and `${name:=value}` gives it one. */
const ENSURES_VALUE = /^\$\{(\w+):(\?|=[^}])/;

/** A word as it reads if each variable that the line has not set is empty. Undefined when it has no such variable. */
export function withEmptyVariables(word: Syntax, set: ReadonlySet<string>): string | undefined {
  const pieces = (word.parts ?? []).flatMap((part): readonly WordPart[] =>
    part.type === 'DoubleQuoted' ? part.parts : [part],
  );
  const kept = pieces.filter(({ type, text }) => {
    const match =
      type === 'SimpleExpansion' || type === 'ParameterExpansion' ? MAY_BE_EMPTY.exec(text) : null;
    const name = match?.[1] ?? match?.[2];
    return name === undefined || set.has(name) || ALWAYS_SET.includes(name);
  });
  if (kept.length === pieces.length) return undefined;
  return kept
    .map((part) => (part.type === 'Literal' || part.type === 'SingleQuoted' ? part.value : part.text))
    .join('');
}

/** The variables that have a value in what follows this node. */
export function variablesSetBy(node: SyntaxNode): string[] {
  if (node.type === 'For' || node.type === 'Select') return [node.name.text];
  if (node.type === 'Assignment') return /^\w+=(""|'')?$/.test(node.text) ? [] : [node.name];
  if (node.type === 'ParameterExpansion') return ENSURES_VALUE.test(node.text) ? [node.parameter] : [];
  return node.type === 'Command' && node.name?.text === 'read' ? node.args.map(({ text }) => text) : [];
}
