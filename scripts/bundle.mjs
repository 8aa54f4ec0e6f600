import { readFileSync } from 'node:fs';
import { basename, relative } from 'node:path';
import { build, transform } from 'esbuild';

/**
 * All of Enbanc as one text, with a function for each of its parts and the place of each. `src/cli/launcher.ts` reads a
 * part only when a command imports it: `status` has no use for React or a PTY.
 */
export async function bundleProgram() {
  const { outputFiles, metafile } = await build({
    entryPoints: ['src/cli/main.ts'],
    bundle: true,
    write: false,
    metafile: true,
    platform: 'node',
    // Only this format can be split.
    format: 'esm',
    splitting: true,
    outdir: 'parts',
    target: 'node20.19',
    // node-pty is native, which makes it the only package that an install fetches.
    external: ['node-pty'],
    loader: { '.md': 'text' },
    legalComments: 'none',
    define: {
      'process.env.NODE_ENV': '"production"',
      'process.env.DEV': '"false"',
      'import.meta.dirname': 'programFolder',
      'import.meta.url': 'programUrl',
    },
    plugins: [inkWithoutDevtools, yogaAtOnce, onlyEnglishZod, compilerOnDemand, loadedWhenCalled],
    logLevel: 'warning',
  });
  let [source, line] = ['', 0];
  const places = {};
  for (const [name, text] of await Promise.all(outputFiles.map(asFunction))) {
    places[name] = { start: source.length, length: text.length, line };
    source += text;
    line += text.split('\n').length - 1;
  }
  // What a plugin has made up is listed under its namespace, and has no licence of its own.
  const inputs = Object.keys(metafile.inputs).filter((path) => !/^[\w-]+:/.test(path));
  return { source, places, inputs };
}

async function asFunction({ path, text }) {
  const { code } = await transform(text, {
    // As from a module, a default import is the whole of a CommonJS package.
    sourcefile: 'part.mjs',
    format: 'cjs',
    platform: 'node',
    target: 'node20.19',
    supported: { 'dynamic-import': false },
    // Names are kept, for the sake of stack traces.
    minifyWhitespace: true,
    lineLimit: 200,
  });
  // That would copy every export, only to mark the copy as a module's.
  const body = code.replace(/module\.exports=\s*__toCommonJS\((part_exports)\)/, 'module.exports=$1');
  const part = `(function (module, require, programFolder, programUrl) { "use strict";\n${body}});\n`;
  return [`./${basename(path)}`, inAscii(part)];
}

/** esbuild leaves regular expressions and comments as they are, and one wide character doubles the text's size. */
function inAscii(source) {
  return source.replaceAll(
    /[\x80-\uffff]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** Ink awaits React's developer tools behind a switch that is never on here, and a part cannot await. */
const inkWithoutDevtools = {
  name: 'ink-without-devtools',
  setup(esbuild) {
    esbuild.onLoad({ filter: /\/ink\/build\/reconciler\.js$/ }, ({ path }) => ({
      contents: readFileSync(path, 'utf8').replaceAll(
        /await (import\('.\/devtools.js'\)|loadPackageJson\(\))/g,
        'null',
      ),
    }));
  },
};

/** Ink's layout engine awaits a `fetch` of its own code, for which Node would load a whole HTTP client. */
const yogaAtOnce = {
  name: 'yoga-at-once',
  setup(esbuild) {
    esbuild.onLoad({ filter: /\/yoga-layout\/dist\/binaries\/[^/]*\.js$/ }, ({ path }) => {
      const text = readFileSync(path, 'utf8');
      const [base64] = /(?<=base64,)[\w+/=]{1000,}/.exec(text);
      return { contents: `${text.replace(base64, '')}\nexport const base64 = '${base64}';` };
    });
    esbuild.onLoad({ filter: /\/yoga-layout\/dist\/src\/index\.js$/ }, () => ({
      contents: `import loadYoga, { base64 } from '../binaries/yoga-wasm-base64-esm.js';
        import wrapAssembly from './wrapAssembly.js';
        const code = new WebAssembly.Module(Buffer.from(base64, 'base64'));
        const yoga = { instantiateWasm: (imports, done) => done(new WebAssembly.Instance(code, imports)) };
        loadYoga(yoga);
        export default wrapAssembly(yoga);
        export * from './generated/YGEnums.js';`,
    }));
  },
};

/** Protocols get all of zod, and its other languages would be a tenth of the program. */
export const onlyEnglishZod = {
  name: 'only-english-zod',
  setup(esbuild) {
    esbuild.onLoad({ filter: /zod\/v4\/locales\/index\.js$/ }, () => ({
      contents: "export { default as en } from './en.js';",
    }));
  },
};

/** Only a user's protocol needs the TypeScript compiler, so it has a file of its own that other starts do not read. */
const compilerOnDemand = {
  name: 'compiler-on-demand',
  setup(esbuild) {
    esbuild.onResolve({ filter: /^sucrase$/ }, ({ path }) => ({ path, namespace: 'on-demand' }));
    esbuild.onLoad({ filter: /./, namespace: 'on-demand' }, () => ({
      contents:
        "export const transform = (...args) => require(programFolder + '/compiler.cjs').transform(...args);",
    }));
  },
};

/** The functions of packages that are slow to load, and that many starts never call. */
const SLOW_TO_LOAD = {
  'cli-truncate': ['default'],
  execa: ['execa', 'execaSync'],
  'string-width': ['default'],
  'wrap-ansi': ['default'],
};

const loadedWhenCalled = {
  name: 'loaded-when-called',
  setup(esbuild) {
    const filter = new RegExp(`^(${Object.keys(SLOW_TO_LOAD).join('|')})$`);
    esbuild.onResolve({ filter, namespace: 'file' }, async ({ path, kind, resolveDir }) => {
      const found = await esbuild.resolve(path, { kind, resolveDir, namespace: 'when-called' });
      return { path: relative('.', found.path), namespace: 'when-called', pluginData: SLOW_TO_LOAD[path] };
    });
    esbuild.onLoad({ filter: /./, namespace: 'when-called' }, ({ path, pluginData: names }) => ({
      resolveDir: '.',
      contents: `let loaded;
        const load = () => (loaded ??= require(${JSON.stringify(`./${path}`)}));
        ${names.map((name) => `const _${name} = (...args) => load().${name}(...args); export { _${name} as ${name} };`).join('')}`,
    }));
  },
};
