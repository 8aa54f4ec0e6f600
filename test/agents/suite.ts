import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { sandboxFault } from '../../runners/sandbox/bubblewrap.ts';

const SUITE = `
import assert from 'node:assert';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { test } from 'node:test';

test('reads a child', () => assert.equal(execFileSync(process.execPath, ['-p', '6 * 7'], { encoding: 'utf8' }).trim(), '42'));

test('opens a port', async () => {
  const server = createServer((_, response) => response.end('hello')).listen(0, '127.0.0.1');
  await once(server, 'listening');
  assert.equal(await (await fetch('http://127.0.0.1:' + server.address().port)).text(), 'hello');
  server.close();
  server.closeAllConnections();
});

test('cannot write outside', () => {
  for (const folder of [process.env.HOME, process.env.ENBANC_HOME]) {
    assert.throws(() => writeFileSync(folder + '/outside', ''), { code: 'EROFS' });
  }
});
`;

/** A project's test suite that starts a child, opens a port, and tries to write outside. */
export const SUITE_FILES = {
  'suite.mjs': SUITE,
  'suite.sh': 'node --test --test-reporter=tap suite.mjs >"$TMPDIR/suite-$ENBANC_ROLE" 2>&1\n',
};

/** In a project without the suite it fails, and does nothing. */
export const RUN_SUITE = 'sh suite.sh';

/** Where the sandbox can start, each of these roles has run the suite in it. */
export function expectSandboxedSuite(env: { TMPDIR: string }, roles: string[]): void {
  for (const role of sandboxFault() ? [] : roles) {
    expect(readFileSync(join(env.TMPDIR, `suite-${role}`), 'utf8'), role).toMatch(/^# pass 3\n# fail 0$/m);
  }
}
