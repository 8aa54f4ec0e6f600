import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { confineToInlineTests } from '../../../protocols/triad/inline-tests.ts';

/** Whether the operator is asked about a reviewer that turned one text of `src/lib.rs` into the other. */
async function isQuestioned(submitted, amended) {
  const world = {
    changes: async () => [{ path: 'src/lib.rs' }],
    readFile: async (tree) => (tree === 'submitted' ? submitted : amended),
  };
  const round = { step: (_name, work) => work(world), ask: vi.fn(async () => ({ choice: 'keep' })) };
  const open = { cycle: { settings: { docs: 'docs' } }, round };
  await confineToInlineTests(open, { tree: 'submitted' }, { tree: 'amended' });
  return round.ask.mock.calls.length > 0;
}

const code = (value) => `fn answer() -> u32 {\n    ${value}\n}\n`;
const anyTestModule = fc.constantFrom(
  '',
  '#[cfg(test)]\nmod tests;\n',
  '#[cfg(test)]\nmod tests {}\n',
  '#[cfg(test)]\npub(crate) mod tests {\n    use super::*;\n}\n',
  '#[cfg(test)]\nmod tests {\n    #[test]\n    fn works() {\n        assert!(true);\n    }\n}\n',
);
const anyVersion = fc.record({ above: anyTestModule, value: fc.nat(1), below: anyTestModule });

test('a reviewer is questioned exactly when it changed code, wherever the test modules stand', async () => {
  await fc.assert(
    fc.asyncProperty(
      anyVersion,
      anyVersion,
      fc.constantFrom('\n', '\r\n'),
      async (before, after, newline) => {
        const file = ({ above, value, below }) =>
          ['use std::fmt;\n', above, code(value), below].join('\n').replaceAll('\n', newline);
        expect(await isQuestioned(file(before), file(after))).toBe(before.value !== after.value);
      },
    ),
  );
  const empty = '#[cfg(test)]\nmod tests {}\n';
  expect(await isQuestioned(empty + code(1), empty + code(2))).toBe(true);
});
