import { expect, test } from 'vitest';
import { identify } from '../../src/engine/findings/identity.ts';

const EARLIER = { id: 'F1', file: 'a.js', text: 'The parser crashes on empty input at line 12' };

function idOf(finding, { waived = false, earlier = EARLIER } = {}) {
  const known = {
    findings: new Map([[earlier.id, earlier]]),
    waivers: new Map(waived ? [[earlier.id, { finding: earlier }]] : []),
  };
  return identify([{ file: 'a.js', ...finding }], known)[0].id;
}

test('a finding keeps its id when it is reworded a little or its line moves', () => {
  expect(idOf({ text: 'the parser still crashes on empty input at line 40' })).toBe('F1');
  expect(idOf({ text: EARLIER.text, file: 'b.js' })).not.toBe('F1');
});

test('a serial number alone does not make two findings one, and a name does', () => {
  expect(idOf({ id: 'F1', text: 'Passwords are logged' }, { waived: true })).not.toBe('F1');
  expect(
    idOf(
      { id: 'empty-input', text: 'Nothing in, crash out' },
      { earlier: { ...EARLIER, id: 'empty-input' } },
    ),
  ).toBe('empty-input');
});

test('a waiver does not spread to a finding that is merely alike', () => {
  const alike = { text: 'The parser crashes on huge input' };
  expect(idOf(alike)).toBe('F1');
  expect(idOf(alike, { waived: true })).not.toBe('F1');
});

test('a waived name does not cover a different fault', () => {
  const earlier = { ...EARLIER, id: 'parser' };
  expect(idOf({ id: 'parser', text: 'It deletes the whole database' }, { earlier, waived: true })).not.toBe(
    'parser',
  );
  expect(
    idOf({ id: 'parser', text: 'The parser crashes on input that is empty' }, { earlier, waived: true }),
  ).toBe('parser');
});

test('two findings of one review never share an id', () => {
  const twice = [{ text: 'same', id: 'x' }, { text: 'same', id: 'x' }, { text: 'same' }];
  expect(new Set(identify(twice, { findings: new Map(), waivers: new Map() }).map(({ id }) => id)).size).toBe(
    3,
  );
});

test('the waiver of a nit covers no later blocker under the same number', () => {
  const earlier = {
    ...EARLIER,
    text: 'The name of the export is not documented in the README',
    blocking: false,
  };
  const blocker = {
    id: 'F1',
    text: 'The password of the user is not hashed in the database',
    blocking: true,
  };
  expect(idOf(blocker, { earlier, waived: true })).not.toBe('F1');
  expect(idOf(blocker, { earlier })).not.toBe('F1');
});

test.each([
  ['当输入为空时解析器会崩溃', '当输入为空时解析器仍然会崩溃', '密码被写入日志'],
  [
    '入力が空のときパーサーがクラッシュする',
    '入力が空のときパーサーがまだクラッシュする',
    'パスワードがログに出る',
  ],
  ['Парсер падает на пустом вводе', 'Парсер снова падает на пустом вводе', 'Пароль попадает в журнал'],
])('%s is known again when it is reworded', (text, reworded, other) => {
  const earlier = { ...EARLIER, text };
  expect(idOf({ text: reworded }, { earlier })).toBe('F1');
  expect(idOf({ text: other }, { earlier })).not.toBe('F1');
});
