// Writes the tables of docs/keys.md from the key map.
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';

const PAGE = 'docs/keys.md';
/** Inside the project, from where it finds the packages that the views import. */
const BUNDLE = 'dist/key-table.mjs';
const MARKER = '<!-- The rest is written by `npm run docs`. -->\n\n';

await build({
  entryPoints: ['ui/key-table.ts'],
  outfile: BUNDLE,
  bundle: true,
  platform: 'node',
  format: 'esm',
  packages: 'external',
  loader: { '.md': 'text' },
});
const { keyTable } = await import(`../${BUNDLE}`);
rmSync(BUNDLE);

const [introduction] = readFileSync(PAGE, 'utf8').split(MARKER);
writeFileSync(PAGE, introduction + MARKER + keyTable());
