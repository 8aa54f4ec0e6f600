import { type AST, ParseError, parseTOML } from 'toml-eslint-parser';
import { normalizeName } from './spelling.ts';

interface Place {
  path: string[];
  line: number;
}

/** Each file as it was last read. Its tables are merged and handed on as plain data, which has no lines. */
const sources = new Map<string, { text: string; places?: Place[] }>();

export function rememberToml(file: string, text: string): void {
  sources.set(file, { text });
}

/** Names the files that one table was merged from, the weaker first. */
export function eitherOf(files: string[]): string {
  return files.join(' or ');
}

/** `file:line` for a key of a file that `readToml` has read, or of `eitherOf` several. Otherwise `where`. */
export function placeOf(where: string, path: PropertyKey[]): string {
  const files = sources.has(where) ? [where] : where.split(' or ');
  let best = { label: where, depth: 1 };
  for (const file of files) {
    const { line, depth } = nearest(placesOf(file), path);
    if (depth >= best.depth) best = { label: `${file}:${line}`, depth };
  }
  return best.label;
}

/** The line of a value, or of the nearest table around it where the value is missing. Keys match in any case. */
export function lineOf({ body }: AST.TOMLProgram, path: PropertyKey[]): number {
  return nearest(placesIn(body[0], []), path).line;
}

/** `depth` is how much of the path was found. */
function nearest(places: Place[], path: PropertyKey[]): { line: number; depth: number } {
  const wanted = path.map((key) => normalizeName(String(key)));
  let best = { line: places[0]?.line ?? 1, depth: 0 };
  for (const place of places) {
    const difference = wanted.findIndex((key, index) => key !== place.path[index]);
    const depth = difference === -1 ? wanted.length : difference;
    if (depth > best.depth) best = { line: place.line, depth };
  }
  return best;
}

function placesOf(file: string): Place[] {
  const source = sources.get(file);
  if (!source) return [];
  try {
    source.places ??= placesIn(parseTOML(source.text, { tomlVersion: '1.1' }).body[0], []);
    return source.places;
  } catch (error) {
    // Where the two parsers disagree, the message does without a line.
    if (error instanceof ParseError) return [];
    throw error;
  }
}

function placesIn(node: AST.TOMLNode, path: string[]): Place[] {
  const here = { path, line: node.loc.start.line };
  switch (node.type) {
    case 'TOMLTopLevelTable':
    case 'TOMLInlineTable':
      return [here, ...node.body.flatMap((child) => placesIn(child, path))];
    case 'TOMLTable': {
      const key = node.resolvedKey.map((name) => normalizeName(String(name)));
      return [{ ...here, path: key }, ...node.body.flatMap((child) => placesIn(child, key))];
    }
    case 'TOMLKeyValue': {
      const key = node.key.keys.map((name) =>
        normalizeName(name.type === 'TOMLBare' ? name.name : name.value),
      );
      return placesIn(node.value, [...path, ...key]);
    }
    case 'TOMLArray':
      return [here, ...node.elements.flatMap((child, index) => placesIn(child, [...path, String(index)]))];
    default:
      return [here];
  }
}
