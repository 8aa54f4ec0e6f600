import { readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import * as z from 'zod';
import { startOf } from '../folders.ts';
import { madeByPatchPackage } from './patch-package.ts';
import { findStragglers } from './stragglers.ts';
import type { Ignored } from './survey.ts';

/** The project's manifests and lockfiles, and the paths of its patch files. */
export type Manifests = { texts: Map<string, string>; patches: string[]; haveChanged: boolean };

const NODE_PACKAGE = /^.*node_modules\/(\.pnpm\/[^/]+|(?:@[^/]+\/)?[^/]+)/;
const PYTHON_PACKAGE = /^.*(?:site|dist)-packages\/[^/]+/;
const PYTHON_RECORD = /([^/]+)-[^/-]+\.dist-info\/METADATA$/;
/** What npm, pnpm, Yarn and pip write last. */
const INSTALL_MARK =
  /node_modules\/\.(package-lock\.json|modules\.yaml|yarn-integrity|yarn-state\.yml)$|\.dist-info\/RECORD$/;
const AFTER_INSTALL = /"(?:postinstall|prepare)"\s*:\s*"(.*)"/g;
/** What such a script may run without writing into a package that the project has no patch file for. */
const LEAVES_PACKAGES =
  /^\s*((npx|npm run|pnpm( run| exec)?|yarn( run)?|bunx?( run)?) )?(husky|is-ci|lefthook|simple-git-hooks|patch-package|build|tsc|tsup|rollup|svelte-kit|nuxt|git|echo|true)\b/;
/** Installers that work side by side may finish a file just after the last mark. */
const INSTALL_TAIL_MS = 1000;
const LARGEST_RECORD_BYTES = 2 ** 22;

const names = z.record(z.string(), z.unknown()).catch({});
const manifestSchema = z.object({
  name: z.string().catch(''),
  dependencies: names,
  devDependencies: names,
  optionalDependencies: names,
  peerDependencies: names,
});

/**
 * Tells a package manager's work in a dependency folder from an author's. An install writes all the files of a
 * package that the project declares. A patch leaves some of them old or comes after the rest, and a stray package is declared nowhere.
 */
export function findInstalled(
  root: string,
  { path: folder, files }: Ignored,
  changed: string[],
  manifests: Manifests,
): (path: string) => boolean {
  const isChanged = new Set(changed);
  const partlyOld = new Set([...files.keys()].filter((path) => !isChanged.has(path)).map(packageOf));
  const isLate = findLate(root, { path: folder, files }, changed, manifests);
  const isWhole = (path: string): boolean =>
    packageOf(path) === undefined || (!partlyOld.has(packageOf(path)) && !isLate(path));

  if (basename(folder) === 'node_modules') {
    const declared = declaredPackages(root, [...files.keys()], manifests);
    const project = dirname(folder);
    const scripts = afterInstall(manifests.texts.get(join(project, 'package.json')) ?? '');
    const isPatching = scripts.some((command) => command.includes('patch-package'));
    const patched = madeByPatchPackage(root, project, isPatching ? manifests.patches : []);
    return (path) => {
      const name = NODE_PACKAGE.exec(path)?.[1] ?? '';
      // Launchers, and what a manager or a generator keeps for itself, are in folders such as `.bin`.
      if (name.startsWith('.') && !name.startsWith('.pnpm/')) return true;
      return patched.has(path) || (isWhole(path) && (name.startsWith('.') || declared.has(name)));
    };
  }
  const words = new Set([...manifests.texts.values()].flatMap((text) => simplified(text).split(/[^\w]+/)));
  const isDeclaredRecord = (path: string): boolean =>
    words.has(simplified(PYTHON_RECORD.exec(path)?.[1] ?? '?'));
  const isNewFolder =
    changed.length === files.size && (manifests.texts.size > 0 || files.has(`${folder}/pyvenv.cfg`));
  const hasInstalled = manifests.haveChanged || isNewFolder || changed.some(isDeclaredRecord);
  return (path) => hasInstalled && isWhole(path);
}

/** Tells the files that were written after their package was installed, by something other than the project's own scripts. */
function findLate(
  root: string,
  { path: folder, files }: Pick<Ignored, 'path' | 'files'>,
  changed: string[],
  { texts, patches }: Manifests,
): (path: string) => boolean {
  const isNode = basename(folder) === 'node_modules';
  const scripts = [...texts.values()].flatMap(afterInstall);
  if (isNode && !scripts.every((command) => LEAVES_PACKAGES.test(command))) return () => false;

  const timeOf = (path: string): number => files.get(path)?.mtimeMs ?? 0;
  const marks = changed.filter((path) => INSTALL_MARK.test(path));
  const lastEnd = marks.length > 0 ? Math.max(...marks.map(timeOf)) : Infinity;
  const packages = new Map<string, string[]>();
  for (const path of changed) {
    const home = packageOf(path);
    if (home) (packages.get(home) ?? packages.set(home, []).get(home))?.push(path);
  }
  const ends = isNode ? null : pythonEnds(root, marks, timeOf);
  const late = new Set(
    [...packages].flatMap(([home, paths]) => {
      const end = ends?.get(home) ?? lastEnd;
      const afterEnd = paths.filter((path) => timeOf(path) > end + INSTALL_TAIL_MS);
      const found = isNode ? [...afterEnd, ...findStragglers(root, home, paths, timeOf)] : afterEnd;
      return found.length > 0 && hasPatchFile(home, patches) ? [] : found;
    }),
  );
  return (path) => late.has(path);
}

/** The commands of a manifest's scripts that run after an install. */
function afterInstall(manifest: string): string[] {
  return [...manifest.matchAll(AFTER_INSTALL)].flatMap(([, line = '']) => line.split(/&&|\|\||;/));
}

/** Python's installers end each package with a record of its files, which later installs leave alone. */
function pythonEnds(root: string, records: string[], timeOf: (path: string) => number): Map<string, number> {
  const ends = new Map<string, number>();
  for (const record of records.toSorted((one, other) => timeOf(one) - timeOf(other))) {
    const site = dirname(dirname(record));
    for (const [name] of (startOf(root, record, LARGEST_RECORD_BYTES) ?? '').matchAll(/^[^/,\n]+/gm))
      ends.set(`${site}/${name}`, timeOf(record));
  }
  return ends;
}

/** As in `patches/@scope+name+1.0.patch`, `name@1.0.patch` and `name-npm-1.0-1a2b.patch`. */
function hasPatchFile(home: string, patches: string[]): boolean {
  const name = basename(home)
    .replace(/(?<=.)@.*/, '')
    .replace(/.*\+/, '');
  return patches.some((path) => basename(path).includes(name));
}

function packageOf(path: string): string | undefined {
  return (NODE_PACKAGE.exec(path) ?? PYTHON_PACKAGE.exec(path))?.[0];
}

/** The project's own packages and dependencies, and what the installed packages depend on. */
function declaredPackages(root: string, files: string[], { texts }: Manifests): Set<string> {
  const own = [...texts].flatMap(([path, text]) =>
    basename(path) === 'package.json' ? parsed(() => text) : [],
  );
  const installed = files
    .filter((path) => path === `${NODE_PACKAGE.exec(path)?.[0]}/package.json`)
    .flatMap((path) => parsed(() => readFileSync(join(root, path), 'utf8')));
  const needs = [...own, ...installed].flatMap((manifest) =>
    Object.keys({ ...manifest.dependencies, ...manifest.optionalDependencies, ...manifest.peerDependencies }),
  );
  return new Set([
    ...needs,
    ...own.flatMap(({ name, devDependencies }) => [name, ...Object.keys(devDependencies)]),
  ]);
}

function parsed(read: () => string): z.infer<typeof manifestSchema>[] {
  try {
    return [manifestSchema.parse(JSON.parse(read()))];
  } catch {
    return [];
  }
}

/** Python takes `Foo-Bar`, `foo.bar` and `foo_bar` for one name. */
function simplified(text: string): string {
  return text.toLowerCase().replaceAll(/(?<=[a-z\d])[-.](?=[a-z])/g, '_');
}
