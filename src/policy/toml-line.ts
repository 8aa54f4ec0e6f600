import type { AST } from 'toml-eslint-parser';

interface Place {
  path: string[];
  line: number;
}

/** The line of a value, or of the nearest table around it where the value is missing. Keys match in any case. */
export function lineOf({ body }: AST.TOMLProgram, path: PropertyKey[]): number {
  const wanted = path.map((key) => String(key).toLowerCase());
  const shared = (place: Place): number => {
    const difference = wanted.findIndex((key, index) => key !== place.path[index]?.toLowerCase());
    return difference === -1 ? wanted.length : difference;
  };
  const places = placesIn(body[0], []);
  return places.reduce((best, place) => (shared(place) > shared(best) ? place : best)).line;
}

function placesIn(node: AST.TOMLNode, path: string[]): Place[] {
  const here = { path, line: node.loc.start.line };
  switch (node.type) {
    case 'TOMLTopLevelTable':
    case 'TOMLInlineTable':
      return [here, ...node.body.flatMap((child) => placesIn(child, path))];
    case 'TOMLTable': {
      const key = node.resolvedKey.map(String);
      return [{ ...here, path: key }, ...node.body.flatMap((child) => placesIn(child, key))];
    }
    case 'TOMLKeyValue': {
      const key = node.key.keys.map((name) => (name.type === 'TOMLBare' ? name.name : name.value));
      return placesIn(node.value, [...path, ...key]);
    }
    case 'TOMLArray':
      return [here, ...node.elements.flatMap((child, index) => placesIn(child, [...path, String(index)]))];
    default:
      return [here];
  }
}
