import { tmpdir } from 'node:os';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { runProgram } from '../../src/workspace/git/run-program.ts';

const sh = vi.hoisted(() => ({ program: '/bin/sh' }));
vi.mock('node:child_process', async (original) => {
  const real = await original<typeof import('node:child_process')>();
  return { ...real, spawn: (argv0, args, options) => real.spawn(sh.program, args, { ...options, argv0 }) };
});

const env = { PATH: process.env.PATH, LC_ALL: 'C' };
const run = (program, args, more = {}) =>
  runProgram(program, args, { cwd: tmpdir(), env, variables: {}, input: '', maxBytes: 2 ** 30, ...more });

const anyText = fc
  .array(
    fc.oneof(
      fc.constantFrom(
        "'",
        '"',
        '\\',
        '\n',
        '$(exit 9)',
        '`exit 9`',
        '*',
        '~',
        ';',
        '#',
        '%s',
        '-n',
        '\x01',
        '\x81',
      ),
      fc.string({ unit: 'grapheme' }),
    ),
  )
  .map((pieces) => pieces.join('').replaceAll('\0', ''));

test('any text reaches a program as an argument and as a variable, as it is', async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(anyText), anyText, async (args, TEXT) => {
      const script = 'printf "%s\\0" "$TEXT" "$@"';
      const { output, fault } = await run('sh', ['-c', script, 'sh', ...args], { variables: { TEXT } });

      expect(fault).toBeNull();
      expect(output.toString().split('\0').slice(0, -1)).toEqual([TEXT, ...args]);
    }),
  );
});

test('any bytes go in and come out, few or many', async () => {
  await fc.assert(
    fc.asyncProperty(
      anyText,
      fc.uint8Array(),
      fc.constantFrom(1, 100, 20_000),
      async (text, bytes, times) => {
        const input = Buffer.concat([Buffer.from(text), ...Array(times).fill(bytes)]);

        expect((await run('cat', [], { input })).output.equals(input)).toBe(true);
      },
    ),
  );
});

test('a program gets no input, variable or folder of the one before', async () => {
  for (const size of [10, 1_000_000]) {
    const first = await run('true', [], {
      input: Buffer.alloc(size, 'x'),
      variables: { LEFT: 'x' },
      cwd: '/usr',
    });
    const second = await run('sh', ['-c', 'cat; echo "$LEFT$PWD"'], { cwd: '/' });

    expect([first.fault, second.output.toString()]).toEqual([null, '/\n']);
  }
});

test('programs that run side by side keep their output, errors and exit codes apart', async () => {
  const codes = [0, 1, 2, 128, 129, 255];
  const endings = await Promise.all(
    codes.map((code) => run('sh', ['-c', `printf out${code}; printf err${code} >&2; exit ${code}`])),
  );

  expect(endings.map(({ output, errors, fault }) => [`${output}`, `${errors}`, fault])).toEqual(
    codes.map((code) => [`out${code}`, `err${code}`, code ? `sh ended with exit code ${code}` : null]),
  );
});

test('output is cut only beyond the limit, and a program that never stops writing is ended', async () => {
  expect(await run('printf', ['12345'], { maxBytes: 5 })).toMatchObject({ isCut: false, fault: null });
  expect(await run('printf', ['123456'], { maxBytes: 5 })).toMatchObject({
    isCut: true,
    output: Buffer.from('12345'),
  });
  expect(await run('yes', [], { maxBytes: 4 })).toMatchObject({ isCut: true, output: Buffer.from('y\ny\n') });
});

test('a missing program, a missing folder and a null character each fail', async () => {
  expect(await run('no-such-program', [])).toMatchObject({ isMissing: true });
  expect(await run('true', [], { cwd: '/no/such/folder' })).toMatchObject({ isMissing: true });
  expect((await run('true', ['a\0b'])).fault).toContain('null character');
});

test('where sh is Bash, exported options and functions do not reach it', async ({ onTestFinished }) => {
  sh.program = 'bash';
  onTestFinished(() => {
    sh.program = '/bin/sh';
  });
  const exported = {
    SHELLOPTS: 'errexit:verbose',
    'BASH_FUNC_cd%%': '() { builtin cd "$@" && echo moved; }',
  };
  const { output, errors, fault } = await run('sh', ['-c', 'printf out; printf err >&2; exit 3'], {
    env: { ...env, ...exported },
  });

  expect([`${output}`, `${errors}`, fault]).toEqual(['out', 'err', 'sh ended with exit code 3']);
});

test('an interrupt spares a waiting shell, and one that is killed fails its program and no other', async () => {
  const shell = Number((await run('sh', ['-c', 'echo $PPID'])).output);
  process.kill(shell, 'SIGINT');
  expect(Number((await run('sh', ['-c', 'echo $PPID'])).output)).toBe(shell);

  expect((await run('sh', ['-c', 'kill -KILL $PPID'])).fault).toBe(
    'sh could not be run: its shell was killed',
  );
  expect((await run('true', [])).fault).toBeNull();
});

test('an interrupt ends the program that is running', async () => {
  const { fault } = await run('sh', ['-c', 'while :; do kill -INT $PPID; sleep 1; done']);

  expect(fault).toBe('sh ended with exit code 130');
});
