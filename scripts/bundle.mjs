import { isBuiltin } from 'node:module';
import { build } from 'esbuild';

/**
 * All of Enbanc as the text of one function, which `src/cli/launcher.ts` compiles and calls. Inside it, a module is
 * evaluated only when a command imports it: `status` has no use for React or a PTY.
 */
export async function bundleProgram() {
  const { outputFiles, metafile } = await build({
    entryPoints: ['src/cli/main.ts'],
    bundle: true,
    write: false,
    metafile: true,
    platform: 'node',
    // Only this format allows the top-level `await` of Ink's layout engine. The output imports and exports nothing.
    format: 'esm',
    target: 'node20.19',
    banner: { js: '(async function (require, programFolder, programUrl) { "use strict";' },
    footer: { js: '})' },
    loader: { '.md': 'text' },
    // Every start reads the text. Names are kept, for the sake of stack traces.
    minifyWhitespace: true,
    lineLimit: 200,
    legalComments: 'none',
    define: {
      'process.env.NODE_ENV': '"production"',
      'process.env.DEV': '"false"',
      'import.meta.dirname': 'programFolder',
      'import.meta.url': 'programUrl',
    },
    plugins: [withoutDevtools, onlyEnglishZod, compilerOnDemand, requiredAtRunTime],
    logLevel: 'warning',
  });
  return { source: inAscii(outputFiles[0].text), inputs: Object.keys(metafile.inputs) };
}

/** esbuild leaves regular expressions and comments as they are, and one wide character doubles the text's size. */
function inAscii(source) {
  return source.replaceAll(
    /[\x80-\uffff]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** Ink imports React's developer tools behind a switch that is never on here. */
const withoutDevtools = {
  name: 'without-devtools',
  setup(esbuild) {
    esbuild.onResolve({ filter: /^\.\/devtools\.js$/ }, ({ path }) => ({ path, namespace: 'unused' }));
    esbuild.onLoad({ filter: /./, namespace: 'unused' }, () => ({ contents: '' }));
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

/** A function can hold no `import`. node-pty is native, which makes it the only package that an install fetches. */
const requiredAtRunTime = {
  name: 'required-at-run-time',
  setup(esbuild) {
    esbuild.onResolve({ filter: /^[^./]/ }, ({ path, kind }) => {
      if (!isBuiltin(path) && path !== 'node-pty') return null;
      return kind === 'require-call' ? { path, external: true } : { path, namespace: 'required' };
    });
    esbuild.onLoad({ filter: /./, namespace: 'required' }, ({ path }) => ({
      contents: `module.exports = require(${JSON.stringify(path)});`,
    }));
  },
};
