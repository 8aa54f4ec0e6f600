import { appendFileSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { ClaudeTranscript } from '../../runners/agents/claude/transcript.ts';
import { CodexTranscript } from '../../runners/agents/codex/transcript.ts';
import { adapterFor, builtInAgents } from '../../runners/agents/index.ts';
import { FileTail } from '../../runners/interactive/file-tail.ts';
import { parseJson } from '../../runners/stream/json.ts';
import { LineSplitter } from '../../runners/stream/lines.ts';
import { transcriptLines } from '../../runners/stream/transcript.ts';
import { anyChunking, anyLine, anyMixture } from '../support/pieces.ts';
import { makeFolder } from '../support/repository.ts';
import { anyDamage } from '../support/writing.ts';
import { fixture } from './rig.ts';

function recordedLines(agent) {
  return readdirSync(fixture('streams'))
    .filter((name) => name.startsWith(agent))
    .flatMap((name) =>
      readFileSync(fixture(`streams/${name}`), 'utf8')
        .trimEnd()
        .split('\n'),
    );
}

const ESCAPE = '\x1b';
const COLOUR = new RegExp(`${ESCAPE}\\[\\d+m`, 'g');

const codexEvent = (payload) => JSON.stringify({ type: 'event_msg', payload });

const DECODERS = [
  ...builtInAgents.map(({ name }) => ({
    name,
    create: () => adapterFor({ name }).createDecoder(),
    lines: recordedLines(name),
  })),
  { name: 'claude’s TUI', create: () => new ClaudeTranscript(), lines: recordedLines('claude') },
  {
    name: 'codex’s TUI',
    create: () => new CodexTranscript(),
    lines: [
      { type: 'item_completed', item: { type: 'CommandExecution', command: ['sh', 'ls'], status: 'failed' } },
      { type: 'token_count', info: { total_token_usage: { input_tokens: 3, output_tokens: 1 } } },
      { type: 'task_complete', error: { message: 'You have hit your usage limit' } },
    ].map(codexEvent),
  },
];

function decode(decoder, lines) {
  const events = lines.flatMap((line) => {
    const json = parseJson(line);
    return json ? decoder.json(json) : (decoder.text?.(line) ?? []);
  });
  return [...events, ...(decoder.end?.() ?? [])];
}

/** The line with each of its values, at any depth, passed through `change`. */
function rewritten(line, change) {
  const json = parseJson(line);
  return json ? JSON.stringify(json, (key, value) => (key === '' ? value : change(value))) : line;
}

function withOneValueReplaced(line, place, replacement) {
  let count = 0;
  rewritten(line, (value) => {
    count += 1;
    return value;
  });
  let seen = 0;
  return rewritten(line, (value) => (seen++ === place % count ? replacement : value));
}

const anyUnrulyText = anyMixture('\x1b[2J', '\x1b]0;', '\x07', '\x9b', '\r', '{"a":"\\u001b[H"}', '```');

test('lines come out whole, wherever their bytes were cut', () => {
  fc.assert(
    fc.property(fc.array(anyLine), anyLine, anyChunking, (lines, unended, cut) => {
      const splitter = new LineSplitter();
      const chunks = cut(Buffer.from([...lines, unended].join('\n')));

      expect(chunks.flatMap((chunk) => splitter.push(chunk))).toEqual(lines);
      expect(splitter.flush().join('')).toBe(unended);
    }),
  );
});

test('a file that grows in any pieces gives each of its objects once', () => {
  const path = join(makeFolder(), 'transcript.jsonl');
  fc.assert(
    fc.property(fc.array(anyLine), anyChunking, (texts, cut) => {
      rmSync(path, { force: true });
      const tail = new FileTail(path);
      const lines = texts.map((text) => `${JSON.stringify({ text })}\nno JSON\n`);
      const objects = cut(Buffer.from(lines.join(''))).flatMap((chunk) => {
        appendFileSync(path, chunk);
        return tail.read();
      });

      expect(objects).toEqual(texts.map((text) => ({ text })));
    }),
  );
});

describe.each(DECODERS)('the decoder of $name', ({ create, lines }) => {
  const anyRecorded = fc.constantFrom(...lines);

  test('is not swayed by events that it does not know', () => {
    const withoutWaits = (events) => events.map(({ retryAfterMs: _dependsOnClock, ...event }) => event);
    fc.assert(
      fc.property(fc.array(anyRecorded), fc.nat(), fc.jsonValue(), (known, place, payload) => {
        const novel = JSON.stringify({ type: 'novel', event: 'novel', role: 'novel', payload });
        const mixed = known.toSpliced(place % (known.length + 1), 0, novel);

        expect(withoutWaits(decode(create(), mixed))).toEqual(withoutWaits(decode(create(), known)));
      }),
    );
  });

  test('makes sound events of damaged lines in any order, and their transcript has only our own colours', () => {
    const value = fc.oneof(fc.jsonValue({ maxDepth: 1 }), anyUnrulyText);
    const altered = fc.tuple(anyRecorded, fc.nat(), value).map((parts) => withOneValueReplaced(...parts));
    fc.assert(
      fc.property(fc.array(fc.oneof(anyRecorded, altered, anyRecorded.chain(anyDamage))), (damaged) => {
        const events = decode(create(), damaged);
        const drawn = events.flatMap((event) => transcriptLines(event, '/project', 40)).join('');
        const figures = events.flatMap(({ usage = {} }) => Object.values(usage));

        expect(figures.filter((figure) => figure !== null && !Number.isFinite(figure))).toEqual([]);
        expect(drawn.replaceAll(COLOUR, '')).not.toMatch(/(?!\t)\p{Cc}/u);
      }),
    );
  });
});
