import { Chalk } from 'chalk';
import wrapAnsi from 'wrap-ansi';
import { clip, plainLine, plainLines, plainText } from '../output/plain-text.ts';
import type { AgentEvent } from './events.ts';
import { outlineJson } from './outline.ts';

/** The pane is always a colour terminal, whatever the host's own output is. */
const style = new Chalk({ level: 1 });

const LONGEST_LINE = 300;
const LONGEST_PARAGRAPH = 5000;
const NARROWEST_TEXT = 16;
const COMMAND_LINES = 3;
const OUTPUT_LINES = 4;

/** The lines that show an event in a pane. Prose is broken between words at `width`; the pane wraps the rest. */
export function transcriptLines(event: AgentEvent, cwd: string, width = Infinity): string[] {
  switch (event.type) {
    case 'text':
      return textLines(event.text).flatMap((line) => wrapWords(line, width));
    case 'command':
      return commandLines(event.command);
    case 'tool': {
      const subject = event.subject.replaceAll(`${cwd}/`, '');
      return [`${style.cyan('●')} ${plainLine(`${event.name} ${subject}`, LONGEST_LINE)}`];
    }
    case 'output':
      return outputLines(event.text, event.failed);
    case 'log':
      return shortLines(event.text).map((line) => style.dim(line));
    case 'retry':
      return [style.yellow(`↻ ${plainLine(event.message, LONGEST_LINE)}`)];
    case 'failed':
      return [style.red(`✗ ${plainLine(event.message, LONGEST_LINE)}`)];
    default:
      return [];
  }
}

export const COMPACTION_LINE = style.dim('… compacting its context');

export function warningLine(text: string): string {
  return style.yellow(`! ${text}`);
}

function textLines(text: string): string[] {
  // Made plain last, since JSON can spell control codes as escapes.
  const plain = plainText(outlineJson(text.trim()));
  return plain === '' ? [] : plain.split('\n');
}

/** What follows a break keeps the line's indent. */
function wrapWords(line: string, width: number): string[] {
  const words = line.trimStart();
  const indent = line.slice(0, line.length - words.length);
  const room = width - indent.length;
  if (line.length <= width || line.length > LONGEST_PARAGRAPH || room < NARROWEST_TEXT) return [line];
  return wrapAnsi(words, room)
    .split('\n')
    .map((part) => indent + part);
}

function commandLines(command: string): string[] {
  const [first = '', ...rest] = shortLines(command);
  const shown = rest.slice(0, COMMAND_LINES - 1).map((line) => `  ${line}`);
  return [`${style.cyan('$')} ${first}`, ...shown, ...leftOut(rest.length - shown.length)];
}

/** The end of the output, which is where a command says how it went. */
function outputLines(text: string, failed: boolean): string[] {
  const lines = shortLines(text);
  const verdict = failed ? [style.red(`  ✗ ${lines.shift() ?? 'failed'}`)] : [];
  const shown = lines.slice(-OUTPUT_LINES).map((line) => style.dim(`  ${line}`));
  return [...leftOut(lines.length - shown.length), ...shown, ...verdict];
}

function leftOut(count: number): string[] {
  return count > 0 ? [style.dim(`  … ${count} more ${count === 1 ? 'line' : 'lines'}`)] : [];
}

function shortLines(text: string): string[] {
  return plainLines(text).map((line) => clip(line, LONGEST_LINE));
}
