import { Console } from 'node:console';
import { existsSync, statSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { dirname, extname, resolve } from 'node:path';
import { compileFunction } from 'node:vm';
import { transform } from 'sucrase';
import * as z from 'zod';
import { errorMessage, UsageError } from '../base/errors.ts';
import { lineAt } from '../base/json-text.ts';
import { parseInput } from '../base/parse-input.ts';
import { probablyMeant } from '../base/suggestion.ts';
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
const IMPORTED = /\bvar (_\w+) = require\((['"])(.*?)\2\);(?: var (_\w+) = _interopRequireDefault)?/g;

const callable = z.custom((value) => typeof value === 'function', 'must be a function.');
const objectSchema = z.custom((value) => value instanceof z.ZodObject, 'must be a z.object({ … }).');
/** Planning checks these, together with what `prepare` returns. */
const declared = z.unknown().optional();
/** No compiler has seen a user's protocol, so a misspelt key is refused here. */
const definitionSchema = z.strictObject({
  api: z.literal(1, 'must be 1, the only version of the API that this Enbanc has.'),
  name: z.string(),
  summary: z.string(),
  options: objectSchema.optional(),
  roleOptions: objectSchema.optional(),
  reviews: z.boolean().optional(),
  configuredAs: z.string().optional(),
  findsOwnTask: z.boolean().optional(),
  prepare: callable.optional(),
  play: callable,
  verbs: z
    .record(z.string(), z.object({ summary: z.string(), flags: objectSchema.optional(), run: callable }))
    .optional(),
  roles: declared,
  calls: declared,
  commits: declared,
  checkpoints: declared,
  files: declared,
  sharedFiles: declared,
  choosesSkills: declared,
  pipeline: declared,
  criteria: declared,
  scale: declared,
  board: declared,
  chosenBy: declared,
  forwardsFlags: declared,
  unstable: declared,
} satisfies Record<keyof Protocol, z.ZodType>);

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
      const found = readingsOf(path, name).find((each) => existsSync(each) && statSync(each).isFile());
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
    const modules = new Map<string, Module>();
    exported = moduleAt(entry, source, modules).default;
    for (const path of modules.keys()) requireImportedNames(path, modules);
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

interface Module {
  code: string;
  exports: Exports;
  /** By the name that the import gives. */
  imports: Map<string, Exports>;
}

/** `import()` does not work inside the launcher's script, and Node 20 cannot strip types, so modules are compiled here. */
function moduleAt(path: string, source: Source, modules: Map<string, Module>): Exports {
  const known = modules.get(path);
  if (known) return known.exports;
  const text = source.files[path] ?? '';
  if (TEXT.includes(extname(path))) return { __esModule: true, default: text };
  if (extname(path) === '.json') return { __esModule: true, default: parseJson(path, text) };

  const module: Module = { code: compile(path, text), exports: {}, imports: new Map() };
  modules.set(path, module);
  const find = (name: string): Exports => {
    if (name === 'enbanc') return { __esModule: true, ...api };
    if (isBuiltin(name)) return process.getBuiltinModule(name) as Exports;
    if (!name.startsWith('.')) {
      const advice = name === 'zod' ? ' Take z from "enbanc".' : '';
      throw new Error(
        `A protocol cannot import "${name}", only "enbanc", Node's own modules and files beside it.${advice}`,
      );
    }
    const found = readingsOf(path, name).find((each) => Object.hasOwn(source.files, each));
    if (found) return moduleAt(found, source, modules);
    throw new Error(
      `There is no "${name}" to import. It must be a ${[...CODE, ...TEXT].join(', ')} or .json file.`,
    );
  };
  const require = (name: string): Exports => {
    const exports = module.imports.get(name) ?? find(name);
    module.imports.set(name, exports);
    return exports;
  };
  try {
    functionOf(path, module.code)(module.exports, require);
  } catch (error) {
    // A misspelt import is the likeliest cause of a TypeError, and V8's message would not name it.
    if (error instanceof TypeError) requireImportedNames(path, modules);
    throw error;
  }
  return module.exports;
}

/**
 * Refuses a name that a module imports and uses, and that is not exported. Sucrase compiles an import to a property of
 * an object, so the mistake would otherwise show only in mid-run, after turns have been paid for.
 */
function requireImportedNames(path: string, modules: Map<string, Module>): void {
  const { code, imports } = modules.get(path) as Module;
  const isAssignedLater = (name: string): boolean =>
    [...modules.values()].some((module) => module.code.includes(`exports.${name} =`));
  for (const [, named, , from = '', byDefault = named] of code.matchAll(IMPORTED)) {
    const exports = imports.get(from);
    // A protocol may test for what only a newer Node has.
    if (!exports || isBuiltin(from)) continue;
    const uses = new RegExp(`\\b(?:${named}|${byDefault})\\.(\\w+)(?=[.(])`, 'g');
    for (const { 1: name = '', index } of code.matchAll(uses)) {
      if (name in exports || (name !== 'default' && isAssignedLater(name))) continue;
      const meant = probablyMeant(name, Object.keys(exports));
      const advice = meant ? `Did you mean "${meant}"?` : 'Mend the import.';
      throw new UsageError(`${path}:${lineAt(code, index)}: "${from}" does not export "${name}". ${advice}`);
    }
  }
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
    // With --json, standard output holds nothing but events, so a protocol's own logging goes to standard error.
    const contextExtensions = [{ console: new Console(process.stderr) }];
    return compileFunction(code, ['exports', 'require'], { filename: path, contextExtensions }) as () => void;
  } catch (error) {
    // The stack of a syntax error begins with its place.
    const place = String((error as Error).stack).split('\n', 1)[0];
    const message = errorMessage(error);
    const problem = message.includes('import.meta')
      ? 'A protocol runs from a frozen copy, so it has no import.meta. Import the file that you need, such as a .md file as text.'
      : message.startsWith('await is only valid')
        ? '"await" works only in an async function, and not at the top of a protocol’s file. Move it into prepare() or play().'
        : `${message}. Mend the syntax there.`;
    throw new UsageError(`${place?.startsWith(path) ? place : path}: ${problem}`);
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
