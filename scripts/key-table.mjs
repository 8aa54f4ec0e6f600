// Writes the tables of docs/keys.md from the key map.
import { readFileSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';

const PAGE = 'docs/keys.md';
const MARKER = '<!-- The rest is written by `npm run docs`. -->\n\n';

const { outputFiles } = await build({
  entryPoints: ['ui/key-table.ts'],
  bundle: true,
  platform: 'node',
  format: 'esm',
  write: false,
});
const { keyTable } = await import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);

const [introduction] = readFileSync(PAGE, 'utf8').split(MARKER);
writeFileSync(PAGE, introduction + MARKER + keyTable());
