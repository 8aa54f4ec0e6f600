import { parseJson } from './json.ts';

const FENCED_BLOCK = /^```(?:json)?\n([[{][\s\S]*?)\n```$/gm;
const DEEPEST_LEVEL = 8;

/** Lays out the JSON in a message for a person, whether it is all of the message, a line or a fenced block. */
export function outlineJson(message: string): string {
  const unfenced = message.replace(FENCED_BLOCK, (block, json: string) => outline(json) ?? block);
  return outline(message) ?? unfenced.replace(/^\{.*\}$/gm, (line) => outline(line) ?? line);
}

function outline(json: string): string | null {
  const value = parseJson(json);
  return hasEntries(value) ? linesOf(value, 0).join('\n') : null;
}

function linesOf(value: unknown, level: number): string[] {
  if (!hasEntries(value)) return scalar(value).split('\n');
  if (level > DEEPEST_LEVEL) return ['…'];
  if (Array.isArray(value)) return value.flatMap((item) => hang('- ', linesOf(item, level + 1)));
  return Object.entries(value).flatMap(([key, item]) => {
    const lines = linesOf(item, level + 1);
    return hasEntries(item) ? hang(`${key}:`, ['', ...lines]) : hang(`${key}: `, lines);
  });
}

function hang(label: string, lines: string[]): string[] {
  return lines.map((line, index) => (index === 0 ? label : '  ') + line);
}

function scalar(value: unknown): string {
  return typeof value === 'object' ? 'none' : String(value);
}

function hasEntries(value: unknown): value is object {
  return typeof value === 'object' && value !== null && Object.keys(value).length > 0;
}
