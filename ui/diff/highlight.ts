import { basename, extname } from 'node:path';
import { common, createLowlight } from 'lowlight';
import type { CodeLine } from './patch.ts';

export interface Token {
  text: string;
  tone: 'keyword' | 'string' | 'number' | 'name' | 'faint' | 'none';
}

/** A line's tokens. `block` is the lines around it. */
export type Highlighter = (path: string, line: CodeLine, block: CodeLine[]) => Token[];

type Node = ReturnType<typeof lowlight.highlight>['children'][number];

/** Minified code would keep a key waiting. */
const MOST_CHARACTERS = 30_000;

const TONES: Record<string, Token['tone']> = {
  keyword: 'keyword',
  'selector-tag': 'keyword',
  meta: 'keyword',
  string: 'string',
  regexp: 'string',
  number: 'number',
  literal: 'number',
  built_in: 'number',
  type: 'number',
  title: 'name',
  name: 'name',
  attr: 'name',
  section: 'name',
  comment: 'faint',
  subst: 'none',
};

const lowlight = createLowlight(common);
const known = new WeakMap<CodeLine, Token[]>();

/** Highlights a block when one of its lines is first drawn, so the size of a diff does not matter. */
export const highlight: Highlighter = (path, line, block) => {
  if (!known.has(line)) {
    const side = block.filter(({ sign }) => sign !== (line.sign === '-' ? '+' : '-'));
    const tokens = tokenLines(path, side.map(({ text }) => text).join('\n'));
    for (const [index, each] of side.entries()) known.set(each, tokens[index] ?? []);
  }
  return known.get(line) ?? [];
};

function tokenLines(path: string, code: string): Token[][] {
  const language = (extname(path).slice(1) || basename(path)).toLowerCase();
  const isHighlighted = code.length <= MOST_CHARACTERS && lowlight.registered(language);
  const nodes: Node[] = isHighlighted
    ? lowlight.highlight(language, code).children
    : [{ type: 'text', value: code }];
  const lines: Token[][] = [[]];
  for (const { text, tone } of nodes.flatMap((node) => tokensOf(node, 'none'))) {
    for (const [index, part] of text.split('\n').entries()) {
      if (index > 0) lines.push([]);
      lines.at(-1)?.push({ text: part, tone });
    }
  }
  return lines;
}

function tokensOf(node: Node, outer: Token['tone']): Token[] {
  if (node.type === 'text') return [{ text: node.value, tone: outer }];
  if (node.type !== 'element') return [];
  const [kind = ''] = String(node.properties.className).replace('hljs-', '').split(',');
  return node.children.flatMap((child) => tokensOf(child, TONES[kind] ?? outer));
}
