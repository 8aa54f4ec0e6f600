import type { Steps } from '../../base/pacing.ts';
import { type Source, SYNTAX } from '../tampering/source.ts';
import type { Dialect } from './program.ts';

/** `value` is a string's content or a number's plainest spelling, without its sign. */
export type Literal = { value: string; isString: boolean; start: number; end: number };

const NUMBER =
  /(?<![\w$.])(0x[\da-f_]+|\d[\d_]*(?:\.\d+)?(?:e[+-]?\d+)?)(?:[nlfd]|[uif](?:\d+|size))?(?![\w$])/gi;
const STRING = /^(?:r#*)?("""|'''|["'`])([\s\S]*)\1#*$/;

/** The strings and numbers of a file, in order. */
export function* readLiterals({ text, code }: Source, dialect: Dialect): Steps<Literal[]> {
  const literals: Literal[] = [];
  for (const { 0: token, index } of text.matchAll(SYNTAX[dialect === 'c' ? 'java' : dialect])) {
    const value = STRING.exec(token)?.[2];
    if (value !== undefined)
      literals.push({ value, isString: true, start: index, end: index + token.length });
    yield;
  }
  for (const { 0: token, 1: digits = '', index } of code.matchAll(NUMBER)) {
    const value = String(Number(digits.replaceAll('_', '')));
    literals.push({ value, isString: false, start: index, end: index + token.length });
    yield;
  }
  return literals.sort((one, other) => one.start - other.start);
}
