import { chmodSync, cpSync, existsSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';
import { licencesOf } from './licences.mjs';

const shared = {
  bundle: true,
  platform: 'node',
  format: 'esm',
  target: 'node20.19',
  // Some dependencies are CommonJS and call `require`.
  banner: {
    js: "import { createRequire as __createRequire } from 'node:module'; const require = __createRequire(import.meta.url);",
  },
  logLevel: 'warning',
};

/** Ink imports React's developer tools behind a switch that is never on here. */
const withoutDevtools = {
  name: 'without-devtools',
  setup(esbuild) {
    esbuild.onResolve({ filter: /^react-devtools-core$/ }, ({ path }) => ({ path, namespace: 'unused' }));
    esbuild.onLoad({ filter: /./, namespace: 'unused' }, () => ({ contents: 'export default {};' }));
  },
};

/** Another folder leaves `dist` to the runs that are using it. */
const [outdir = 'dist'] = process.argv.slice(2);

rmSync(outdir, { recursive: true, force: true });

// Split, so that each command loads only what it needs: `status` has no use for React or a PTY.
// All but node-pty goes into the bundle, which is why that is the only package an install fetches.
const { metafile } = await build({
  ...shared,
  metafile: true,
  entryPoints: { enbanc: 'ui/main.ts' },
  outdir,
  splitting: true,
  external: ['node-pty'],
  loader: { '.md': 'text' },
  define: { 'process.env.NODE_ENV': '"production"', 'process.env.DEV': '"false"' },
  plugins: [withoutDevtools],
});
chmodSync(`${outdir}/enbanc.js`, 0o755);
writeFileSync(`${outdir}/third-party-licences.txt`, licencesOf(Object.keys(metafile.inputs)));

for (const protocol of readdirSync('demo').filter((name) => existsSync(`demo/${name}/agent.ts`))) {
  await build({
    ...shared,
    entryPoints: [`demo/${protocol}/agent.ts`],
    outfile: `${outdir}/demo/${protocol}/agent.js`,
  });
  for (const name of ['sample', 'task.md']) {
    cpSync(`demo/${protocol}/${name}`, `${outdir}/demo/${protocol}/${name}`, { recursive: true });
  }
}
