import { statSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { dirname, extname, resolve } from 'node:path';
import { compileFunction } from 'node:vm';
import { transform } from 'sucrase';
import * as z from 'zod';
import { errorMessage, UsageError } from '../base/errors.ts';
import { parseInput } from '../base/parse-input.ts';
import { readTextFile, TooLargeError } from '../base/text-file.ts';
import type { Sources } from '../engine/plan.ts';
import { placeInSources } from '../engine/protocol-error.ts';
import * as api from './index.ts';
import type { Protocol } from './protocol.ts';

type Source = Sources[string];

const LARGEST_FILE_MB = 1;
const MOST_FILES = 500;
const CODE = ['.ts', '.mts', '.js', '.mjs'];
const TEXT = ['.md', '.txt'];
/** Sucrase turns every import into such a call. */
const REQUIRED = /\brequire\((['"])(\.\.?\/.*?)\1\)/g;

const callable = z.custom((value) => typeof value === 'function', 'must be a function.');
const objectSchema = z.custom((value) => value instanceof z.ZodObject, 'must be a z.object({ … }).');
const definitionSchema = z.object({
  api: z.literal(1, 'must be 1, the only version of the API that this Enbanc has.'),
  name: z.string(),
  summary: z.string(),
  options: objectSchema.optional(),
  roleOptions: objectSchema.optional(),
  prepare: callable.optional(),
  play: callable,
  verbs: z
    .record(z.string(), z.object({ summary: z.string(), flags: objectSchema.optional(), run: callable }))
    .optional(),
});

/** Reads a protocol's file and all the files that it imports, so that a run can keep them. None of it is run. */
export function freezeProtocol(entry: string): Source {
  const files: Source['files'] = {};
  const waiting = [entry];
  for (const path of waiting) {
    if (Object.hasOwn(files, path)) continue;
    if (Object.keys(files).length === MOST_FILES) {
      throw new UsageError(`${entry} imports more than ${MOST_FILES} files. Keep what it needs in fewer.`);
    }
    const text = readSource(path);
    files[path] = text;
    if (!CODE.includes(extname(path))) continue;
    for (const [, , name = ''] of compile(path, text).matchAll(REQUIRED)) {
      const found = readingsOf(path, name).find((each) =>
        statSync(each, { throwIfNoEntry: false })?.isFile(),
      );
      if (found) waiting.push(found);
    }
  }
  return { entry, files };
}

/** Runs a frozen protocol's modules, and returns its default export. Throws `UsageError`. */
export function evaluateProtocol(source: Source): Protocol {
  const { entry } = source;
  let exported: unknown;
  try {
    exported = moduleAt(entry, source, new Map()).default;
  } catch (error) {
    const place = placeInSources(error, { source });
    if (!place && error instanceof UsageError) throw error;
    throw new UsageError(
      `${place ?? entry}: ${errorMessage(error).replace(/\.?$/, '.')} Mend the protocol there.`,
    );
  }
  if (!(exported instanceof Object)) {
    throw new UsageError(`${entry} exports no protocol. End it with: export default defineProtocol({ … });`);
  }
  parseInput(definitionSchema, exported, entry);
  return exported as Protocol;
}

type Exports = Record<string, unknown>;

/** `import()` does not work inside the launcher's script, and Node 20 cannot strip types, so modules are compiled here. */
function moduleAt(path: string, source: Source, modules: Map<string, Exports>): Exports {
  const known = modules.get(path);
  if (known) return known;
  const text = source.files[path] ?? '';
  if (TEXT.includes(extname(path))) return { __esModule: true, default: text };
  if (extname(path) === '.json') return { __esModule: true, default: parseJson(path, text) };

  const exports: Exports = {};
  modules.set(path, exports);
  const require = (name: string): unknown => {
    if (name === 'enbanc') return { __esModule: true, ...api };
    if (isBuiltin(name)) return process.getBuiltinModule(name);
    if (!name.startsWith('.')) {
      throw new Error(
        `A protocol cannot import "${name}", only "enbanc", Node's own modules and files beside it.`,
      );
    }
    const found = readingsOf(path, name).find((each) => Object.hasOwn(source.files, each));
    if (found) return moduleAt(found, source, modules);
    throw new Error(
      `There is no "${name}" to import. It must be a ${[...CODE, ...TEXT].join(', ')} or .json file.`,
    );
  };
  functionOf(path, compile(path, text))(exports, require);
  return exports;
}

/** The lines stay where they were, so a stack names the user's own. */
function compile(path: string, text: string): string {
  try {
    return transform(text, { transforms: ['typescript', 'imports'], disableESTransforms: true }).code;
  } catch (error) {
    const { loc } = error as { loc?: { line: number } };
    const cause = errorMessage(error).replace(/ \(\d+:\d+\)$/, '');
    throw new UsageError(`${path}${loc ? `:${loc.line}` : ''}: ${cause}. Mend the syntax there.`);
  }
}

function functionOf(
  path: string,
  code: string,
): (exports: Exports, require: (name: string) => unknown) => void {
  try {
    return compileFunction(code, ['exports', 'require'], { filename: path }) as () => void;
  } catch (error) {
    // The stack of a syntax error begins with its place.
    const place = String((error as Error).stack).split('\n', 1)[0];
    throw new UsageError(
      `${place?.startsWith(path) ? place : path}: ${errorMessage(error)}. Mend the syntax there.`,
    );
  }
}

/** The files that an import may mean. TypeScript lets it name the compiled file, or no extension at all. */
function readingsOf(importer: string, name: string): string[] {
  const path = resolve(dirname(importer), name);
  const readings = [path, path.replace(/\.(m?)js$/, '.$1ts'), `${path}.ts`, `${path}/index.ts`];
  return readings.filter((each) => [...CODE, ...TEXT, '.json'].includes(extname(each)));
}

function readSource(path: string): string {
  try {
    return readTextFile(path, LARGEST_FILE_MB);
  } catch (error) {
    if (error instanceof UsageError) throw error;
    if (error instanceof TooLargeError)
      throw new UsageError(`${path} ${error.message}. Split it, or read it in a step.`);
    throw new UsageError(
      `${path} cannot be read (${errorMessage(error)}). Check the path and its permissions.`,
    );
  }
}

function parseJson(path: string, text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new Error(`${path} is not JSON (${errorMessage(error)}).`);
  }
}
