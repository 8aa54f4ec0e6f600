import { createHash } from 'node:crypto';
import { chmodSync, cpSync, existsSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';
import { bundleProgram, onlyEnglishZod } from './bundle.mjs';
import { writeDeclarations } from './declarations.mjs';
import { licencesOf } from './licences.mjs';

const shared = { bundle: true, platform: 'node', target: 'node20.19', logLevel: 'warning' };

/** Another folder leaves `dist` to the runs that are using it. */
const [outdir = 'dist'] = process.argv.slice(2);

const { source, places, inputs } = await bundleProgram();
rmSync(outdir, { recursive: true, force: true });
const declarations = writeDeclarations(outdir);

await build({
  ...shared,
  entryPoints: ['src/cli/launcher.ts'],
  outfile: `${outdir}/enbanc.cjs`,
  // Node starts a CommonJS file sooner than a module.
  format: 'cjs',
  define: {
    PART_PLACES: JSON.stringify(places),
    PROGRAM_DIGEST: JSON.stringify(createHash('sha256').update(source).digest('hex').slice(0, 16)),
  },
});
chmodSync(`${outdir}/enbanc.cjs`, 0o755);
writeFileSync(`${outdir}/program.js`, source);

// A program of its own, so that only a turn of an ACP agent loads the SDK.
const { metafile } = await build({
  ...shared,
  entryPoints: ['runners/agents/acp/client/main.ts'],
  outfile: `${outdir}/acp-client.mjs`,
  format: 'esm',
  minifyWhitespace: true,
  metafile: true,
});
const compiler = await build({
  ...shared,
  stdin: { contents: "export { transform } from 'sucrase';", resolveDir: '.' },
  outfile: `${outdir}/compiler.cjs`,
  format: 'cjs',
  minifyWhitespace: true,
  metafile: true,
});

// What a project imports. The two entries share their code, so that a class is the same class in both.
const library = await build({
  ...shared,
  entryPoints: { index: 'src/api/index.ts', testing: 'src/testing/index.ts' },
  outdir: `${outdir}/lib`,
  format: 'esm',
  splitting: true,
  external: ['node-pty'],
  loader: { '.md': 'text' },
  // The CommonJS packages in the bundle require Node's own modules.
  banner: { js: "const require = process.getBuiltinModule('module').createRequire(import.meta.url);" },
  plugins: [onlyEnglishZod],
  metafile: true,
});
const bundled = [metafile, compiler.metafile, library.metafile].flatMap((each) => Object.keys(each.inputs));
writeFileSync(`${outdir}/third-party-licences.txt`, licencesOf([...inputs, ...bundled]));

for (const protocol of readdirSync('protocols').filter((name) => existsSync(`protocols/${name}/demo`))) {
  await build({
    ...shared,
    entryPoints: [`protocols/${protocol}/demo/agent.ts`],
    outfile: `${outdir}/demo/${protocol}/agent.js`,
    format: 'esm',
  });
  const parts = ['sample', 'change', 'task.md'].filter((name) =>
    existsSync(`protocols/${protocol}/demo/${name}`),
  );
  for (const name of parts) {
    cpSync(`protocols/${protocol}/demo/${name}`, `${outdir}/demo/${protocol}/${name}`, { recursive: true });
  }
}
await declarations;
