import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative, resolve } from 'node:path';

/** Each module that the package offers, with its source. */
const ENTRIES = { enbanc: 'src/api/index', 'enbanc/testing': 'src/testing/index' };
const ZOD = { zod: 'zod/index', 'zod/v4/core': 'zod/v4/core/index' };
const SPECIFIER = /(?<=^(?:import|export)\b.* from |^import |\bimport\()(['"])(.+?)\1/gm;

/** A few helpers name Node's types or a bundled package's. Where a project lacks those, they are `any` and no error. */
const UNCHECKED = '// @ts-nocheck';

/** What the loader lets a protocol import beside `enbanc`. Node's own types take over where the project has them. */
const PREAMBLE = `${UNCHECKED}
// The types of a protocol, for your editor. \`enbanc protocol types\` writes this file again.
/// <reference types="node" />
declare module 'node:*';
${['md', 'txt'].map((end) => `declare module '*.${end}' { const text: string; export default text; }`).join('\n')}
`;

/**
 * Writes the package's types twice: under `types/` as modules, for a project that has installed the package, and as
 * the one file `editor-types.d.ts`, which `enbanc protocol new` copies into a project that has not.
 */
export async function writeDeclarations(outdir) {
  const modules = await declarationsByModule();
  const blocks = [];
  for (const [id, text] of modules) {
    const file = join(outdir, 'types', `${id}.d.ts`);
    mkdirSync(dirname(file), { recursive: true });
    const relativeName = (target) => `./${relative(dirname(id), target)}.js`;
    writeFileSync(file, `${UNCHECKED}\n${withImports(id, text, relativeName)}`);
    const body = withImports(id, text, ambientName).replaceAll(/^(export )?declare /gm, '$1');
    blocks.push(`declare module '${ambientName(id)}' {\n${body}}\n`);
  }
  writeFileSync(join(outdir, 'editor-types.d.ts'), [PREAMBLE, ...blocks].join('\n'));
}

/** The declarations that the entries lead to, with zod's, since zod is bundled. An id is a path with no extension. */
async function declarationsByModule() {
  const folder = mkdtempSync(join(tmpdir(), 'enbanc-types-'));
  try {
    const complaints = await emitDeclarations(folder);
    const modules = new Map(Object.values(ENTRIES).map((id) => [id, '']));
    for (const id of modules.keys()) {
      const file = join(id.startsWith('zod/') ? 'node_modules' : folder, `${id}.d.ts`);
      if (!existsSync(file)) throw new Error(`tsc wrote no declarations for ${id}.\n${complaints}`);
      const text = withEnglishOnly(id, readFileSync(file, 'utf8'));
      modules.set(id, text);
      for (const [, , name] of text.matchAll(SPECIFIER)) {
        const target = targetOf(id, name);
        if (target && !modules.has(target)) modules.set(target, '');
      }
    }
    return modules;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Checks no types, which is the job of `npm run typecheck`. Returns what tsc printed. */
function emitDeclarations(folder) {
  const config = {
    extends: resolve('tsconfig.json'),
    compilerOptions: {
      noEmit: false,
      noCheck: true,
      declaration: true,
      emitDeclarationOnly: true,
      rootDir: resolve('.'),
      outDir: folder,
      typeRoots: [resolve('node_modules/@types')],
    },
    include: [],
    files: Object.values(ENTRIES).map((id) => resolve(`${id}.ts`)),
  };
  writeFileSync(join(folder, 'tsconfig.json'), JSON.stringify(config));
  return new Promise((finish) => {
    execFile(process.execPath, ['node_modules/typescript/bin/tsc', '-p', folder], (_, stdout, stderr) =>
      finish(stdout + stderr),
    );
  });
}

/** The bundle has no other language either. */
function withEnglishOnly(id, text) {
  return id === 'zod/v4/locales/index' ? 'export { default as en } from "./en.js";\n' : text;
}

function withImports(id, text, nameOf) {
  return text.replaceAll(SPECIFIER, (whole, _, name) => {
    const target = targetOf(id, name);
    return target ? `'${nameOf(target)}'` : whole;
  });
}

/** Undefined for a module whose types are not shipped. */
function targetOf(importer, name) {
  if (name.startsWith('.')) return join(dirname(importer), name).replace(/\.[jt]s$/, '');
  return ZOD[name] ?? ENTRIES[name];
}

function ambientName(id) {
  return Object.keys(ENTRIES).find((name) => ENTRIES[name] === id) ?? `enbanc/internal/${id}`;
}
