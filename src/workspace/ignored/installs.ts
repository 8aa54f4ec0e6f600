import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import * as z from 'zod';
import type { Ignored } from './survey.ts';

/** The project's manifests and lockfiles. */
export type Manifests = { texts: Map<string, string>; haveChanged: boolean };

const NODE_PACKAGE = /^.*node_modules\/(\.pnpm\/[^/]+|(?:@[^/]+\/)?[^/]+)/;
const PYTHON_PACKAGE = /^.*(?:site|dist)-packages\/[^/]+/;
const PYTHON_RECORD = /([^/]+)-[^/-]+\.dist-info\/METADATA$/;
/** What npm, pnpm, Yarn and pip write last. */
const INSTALL_MARK =
  /node_modules\/\.(package-lock\.json|modules\.yaml|yarn-integrity|yarn-state\.yml)$|\.dist-info\/RECORD$/;
/** The project's own scripts that run after that, and may write into packages, as patch-package does. */
const AFTER_INSTALL = /"(postinstall|prepare)"\s*:\s*"(?!husky)/;
/** Installers that work side by side may finish a file just after the last mark. */
const INSTALL_TAIL_MS = 1000;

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
 * package that the project declares. A patch leaves some of them old or comes after the install, and a stray package is declared nowhere.
 */
export function findInstalled(
  root: string,
  { path: folder, files }: Ignored,
  changed: string[],
  manifests: Manifests,
): (path: string) => boolean {
  const isChanged = new Set(changed);
  const packageOf = (path: string): string | undefined =>
    (NODE_PACKAGE.exec(path) ?? PYTHON_PACKAGE.exec(path))?.[0];
  const partlyOld = new Set([...files.keys()].filter((path) => !isChanged.has(path)).map(packageOf));
  const installedAt = lastInstall(files, changed, manifests);
  const isWhole = (path: string): boolean =>
    packageOf(path) === undefined ||
    (!partlyOld.has(packageOf(path)) && (files.get(path)?.mtimeMs ?? 0) <= installedAt);

  if (basename(folder) === 'node_modules') {
    const declared = declaredPackages(root, [...files.keys()], manifests);
    return (path) => {
      const name = NODE_PACKAGE.exec(path)?.[1] ?? '';
      // Launchers, and what a manager or a generator keeps for itself, are in folders such as `.bin`.
      if (name.startsWith('.') && !name.startsWith('.pnpm/')) return true;
      return isWhole(path) && (name.startsWith('.') || declared.has(name));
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

/** When the last install of this run ended. Infinity where that cannot be told. */
function lastInstall(files: Ignored['files'], changed: string[], { texts }: Manifests): number {
  const marks = changed.filter((path) => INSTALL_MARK.test(path));
  if (marks.length === 0 || [...texts.values()].some((text) => AFTER_INSTALL.test(text))) return Infinity;
  return Math.max(...marks.map((path) => files.get(path)?.mtimeMs ?? 0)) + INSTALL_TAIL_MS;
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
