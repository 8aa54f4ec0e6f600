import { expect, test } from 'vitest';
import { nextMove } from '../../src/engine/turn/retry.ts';

const failed = (kind, retryAfterMs?) => ({ failure: { kind, retryAfterMs }, ended: { at: 1000 } });
const moveAfter = (...kinds) => nextMove(kinds.map((kind) => failed(kind))).kind;

test('a crash is tried once more, and a bad result goes back once', () => {
  expect(moveAfter('crash')).toBe('go');
  expect(moveAfter('crash', 'deadline')).toBe('ask');
  expect(moveAfter('crash', 'invalid-result')).toBe('go');
  expect(moveAfter('invalid-result', 'altered-candidate')).toBe('ask');
});

test.each(['login', 'quota', 'blocked', 'not-started'])('%s is never retried', (kind) => {
  expect(moveAfter(kind)).toBe('ask');
});

test('a rate limit waits as long as the provider says, else longer each time, and not for ever', () => {
  expect(nextMove([failed('rate-limit', 5000)])).toEqual({ kind: 'wait', until: 6000 });
  expect(nextMove([failed('rate-limit'), failed('rate-limit')])).toEqual({ kind: 'wait', until: 121_000 });
  expect(moveAfter(...Array(6).fill('rate-limit'))).toBe('ask');
});
