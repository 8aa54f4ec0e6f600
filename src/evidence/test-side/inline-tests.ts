import { endOfBrackets, readSource, SYNTAX } from '../tampering/source.ts';

/** A stretch of a source file that holds tests, or could. */
interface Block {
  /** Finds it again in another version of the file. */
  name: string;
  start: number;
  end: number;
  /** A doc comment belongs to its item, and holds tests only where it has an example. Any other block can move. */
  isDoc: boolean;
  hasTests: boolean;
}

const FINDERS: [RegExp, (text: string) => Block[]][] = [
  [/\.rs$/, rustBlocks],
  [/\.py$/, docstrings],
  [/\.[cm]?[jt]sx?$/, vitestBlocks],
];

/** Whether a source file of this name can have tests inside it. */
export function mayHoldTests(path: string): boolean {
  return FINDERS.some(([name]) => name.test(path));
}

/** The text of the tests inside a source file, for comparing two versions. */
export function inlineTestsOf(path: string, text: string): string {
  const blocks = blocksOf(path, text).filter(({ hasTests }) => hasTests);
  return blocks.map(({ start, end }) => text.slice(start, end)).join('\n');
}

/** One version of a source file, with the tests of another version in place of its own. */
export function withTestsOf(path: string, source: string, donor: string): string {
  const given = new Map(blocksOf(path, donor).map((block) => [block.name, block]));
  const textOf = ({ start, end }: Block): string => donor.slice(start, end);
  let result = '';
  let offset = 0;
  for (const block of blocksOf(path, source)) {
    const other = given.get(block.name);
    given.delete(block.name);
    if (!block.hasTests && !other?.hasTests) continue;
    // A docstring may be all of its function's body.
    const nothing = path.endsWith('.py') ? '""' : '';
    result += source.slice(offset, block.start) + (other ? textOf(other) : nothing);
    offset = block.end;
  }
  const homeless = [...given.values()].filter(({ isDoc }) => !isDoc).map((block) => `\n${textOf(block)}\n`);
  return result + source.slice(offset) + homeless.join('');
}

/** Blocks of one name are told apart by their order. */
function blocksOf(path: string, text: string): Block[] {
  const found = FINDERS.find(([name]) => name.test(path))?.[1](text) ?? [];
  const seen = new Map<string, number>();
  let end = 0;
  return found
    .sort((first, second) => first.start - second.start)
    .flatMap((block) => {
      if (block.start < end) return [];
      end = block.end;
      seen.set(block.name, (seen.get(block.name) ?? 0) + 1);
      return { ...block, name: `${block.name} ${seen.get(block.name)}` };
    });
}

function rustBlocks(text: string): Block[] {
  const { code } = readSource(text, SYNTAX.rust);
  const item =
    /(?:#\[[^\]\n]*\]\s*){0,8}#\[(?:cfg\(test\)|(?:\w+::)*test\b[^\]\n]*)\][^{;]{0,400}?\b(?:mod|fn)\s+(\w+)[^{;]{0,400}([{;])/g;
  const items = [...code.matchAll(item)].map(({ 0: head, 1: name = '', 2: opening, index: start }) => {
    const end = opening === ';' ? start + head.length : endOfBrackets(code, start + head.length - 1);
    return { name, start, end, isDoc: false, hasTests: true };
  });
  const docs = [...text.matchAll(/(?:^[ \t]*\/\/[/!].*\n)+/gm)].map(({ 0: doc, index: start }) => {
    const end = start + doc.length;
    const next = /\b(?:fn|struct|enum|trait|mod|type|macro_rules!)\s+(\w+)/.exec(code.slice(end, end + 400));
    const name = doc.trimStart().startsWith('//!') ? 'module' : next?.[1];
    return { name: `doc ${name}`, start, end, isDoc: true, hasTests: doc.includes('```') };
  });
  return [...items, ...docs];
}

function docstrings(text: string): Block[] {
  const blocks: Block[] = [];
  let name = 'module';
  const tokens =
    /#.*|\b(?:def|class)\s+(\w+)|([rR]?(?:"{3}[\s\S]*?"{3}|'{3}[\s\S]*?'{3}))|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'/g;
  for (const { 1: declared, 2: doc, index: start } of text.matchAll(tokens)) {
    name = declared ?? name;
    if (doc)
      blocks.push({
        name,
        start,
        end: start + doc.length,
        isDoc: true,
        hasTests: /^\s*>>> |"{3}>>> /m.test(doc),
      });
  }
  return blocks;
}

function vitestBlocks(text: string): Block[] {
  if (!text.includes('import.meta.vitest')) return [];
  const { code } = readSource(text, SYNTAX.javascript);
  return [...code.matchAll(/\bif\s*\(\s*import\.meta\.vitest\s*\)\s*\{/g)].map(
    ({ 0: head, index: start }) => {
      const end = endOfBrackets(code, start + head.length - 1);
      return { name: 'vitest', start, end, isDoc: false, hasTests: true };
    },
  );
}
