import { expect, test } from 'vitest';
import { shareable } from '../../src/reports/formats/shareable.ts';
import { jsonLine, plain } from '../../src/reports/plain.ts';
import { commandsIn } from './reported.ts';

test.each([
  '::error::x',
  'a\n \t::add-mask::x',
  '\u200b::stop-commands::x',
  ':\x1b[0m:error::x',
  ':::error::x',
  'see ###[group]x',
  '#\u200d#[error]x',
])('%j is printed as no workflow command', (text) => {
  expect(commandsIn(`${plain(text)}\n${jsonLine({ text })}`)).toEqual([]);
  expect(JSON.parse(jsonLine({ text }))).toEqual({ text });
});

test.each(['std::io::Error', '::before {', '#[test]', '##[0-9]'])('%j is printed as it is', (text) => {
  expect(plain(text)).toBe(text);
});

test.each([
  ['at f (file:///home/ann/my%20shop/src/a.js:1:2)', 'at f (src/a.js:1:2)'],
  ['cd /home/ann/my shop && make', 'cd . && make'],
  ['/home/ann/my shop-two/a', '~/my shop-two/a'],
  ['/api is not /srv/My State/copies/r-1/judge-1/src/a.js', '/api is not src/a.js'],
  ['in /srv/state/side-worktrees/r-1/lease.', 'in ..'],
  ['see /srv/state/runs/r-1/commands/1/log', 'see [records]/commands/1/log'],
  ['-I/home/ann/.nvm/include', '-I~/.nvm/include'],
  ['GET /home/annals', 'GET /home/annals'],
])('%j is shared as %j', (text, shared) => {
  const repository = { root: '/home/ann/my shop', mainCheckout: '/home/ann/my shop' };
  expect(shareable({ id: 'r-1', plan: { repository }, iterations: [] })(text)).toBe(shared);
});
