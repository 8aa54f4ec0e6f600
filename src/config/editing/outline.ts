import { type AST, parseTOML } from 'toml-eslint-parser';

export type Holder = AST.TOMLTopLevelTable | AST.TOMLTable | AST.TOMLInlineTable;

/** A node with its full key, however the file spells that: headers, dots or braces. */
export interface Placed<Node> {
  path: string[];
  node: Node;
}

/** Where things stand in the text of a TOML file. */
export interface Outline {
  entries: Placed<AST.TOMLKeyValue>[];
  holders: Placed<Holder>[];
  tokens: AST.Token[];
}

export function outlineOf(text: string): Outline {
  // A lone carriage return ends a line for the config's reader too. The swap moves no offset.
  const { body, tokens } = parseTOML(text.replaceAll(/\r(?!\n)/g, '\n'), { tomlVersion: '1.1' });
  const outline: Outline = { entries: [], holders: [], tokens };
  visit(body[0], [], outline);
  return outline;
}

export function startsWith(path: string[], prefix: string[]): boolean {
  return prefix.every((name, index) => name === path[index]);
}

function visit(holder: Holder, base: string[], outline: Outline): void {
  outline.holders.push({ path: base, node: holder });
  for (const node of holder.body) {
    if (node.type === 'TOMLTable') {
      visit(node, node.resolvedKey.map(String), outline);
      continue;
    }
    const path = [...base, ...node.key.keys.map((key) => (key.type === 'TOMLBare' ? key.name : key.value))];
    outline.entries.push({ path, node });
    if (node.value.type === 'TOMLInlineTable') visit(node.value, path, outline);
  }
}
