/** For every kind of input. Real files stay under ten levels. */
export const DEEPEST_NESTING = 64;
export const TOO_DEEP = `is nested more than ${DEEPEST_NESTING} levels deep`;

const STRING_OR_BRACKET = /("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?|[{}[\]]/g;

/**
 * What `JSON.parse` lets through in valid JSON, and should not: endless nesting, and a repeated key, of
 * which it would silently take the last. `cause` is worded to follow the name of the text.
 */
export function jsonFault(json: string): { line: number; cause: string } | null {
  const open: Set<string>[] = [];
  const fault = (index: number, cause: string) => ({ line: lineAt(json, index), cause });
  for (const { 0: token, 1: quoted, 2: colon, index } of json.matchAll(STRING_OR_BRACKET)) {
    if (token === '{' || token === '[') open.push(new Set());
    if (token === '}' || token === ']') open.pop();
    if (open.length > DEEPEST_NESTING) return fault(index, `${TOO_DEEP}. Flatten it.`);
    if (!quoted || !colon) continue;
    const key: string = JSON.parse(quoted);
    if (open.at(-1)?.has(key)) return fault(index, `has the key ${quoted} twice. Keep one of the two.`);
    open.at(-1)?.add(key);
  }
  return null;
}

export function lineAt(text: string, index: number): number {
  return text.slice(0, index).split('\n').length;
}
