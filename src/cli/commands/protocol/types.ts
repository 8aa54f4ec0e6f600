import { lstatSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { requireRepository } from '../../../host/launch/planning.ts';
import { requireOperator } from '../../../host/operator.ts';
import { jsonLine, plain } from '../../../reports/plain.ts';

/** The build puts it beside the program. */
const SHIPPED_TYPES = join(import.meta.dirname, 'editor-types.d.ts');

const TSCONFIG = `{
  "compilerOptions": {
    "target": "es2022",
    "lib": ["es2023", "webworker"],
    "module": "preserve",
    "types": [],
    "strict": true,
    "allowImportingTsExtensions": true,
    "skipLibCheck": true,
    "noEmit": true
  },
  "include": ["protocols"]
}
`;

interface EditorTypes {
  types: string;
  /** Null where the project has one already. */
  tsconfig: string | null;
}

export async function types({ json }: { json?: boolean }): Promise<number> {
  requireOperator();
  const written = writeEditorTypes((await requireRepository(process.cwd())).root);
  console.log(json ? jsonLine({ v: 1, ...written }) : plain(describeTypes(written).join('\n')));
  return 0;
}

/**
 * TypeScript looks in `node_modules/@types` unasked. Node does not, so an installed `enbanc` is still the one that a
 * test imports. Linters and test runners keep out of any `node_modules`, and the folder has git ignore it.
 */
export function writeEditorTypes(root: string): EditorTypes {
  const packages = join(root, '.enbanc', 'node_modules');
  const types = join(packages, '@types', 'enbanc', 'index.d.ts');
  const tsconfig = join(root, '.enbanc', 'tsconfig.json');
  mkdirSync(dirname(types), { recursive: true });
  writeIfMissing(join(packages, '.gitignore'), '*\n');
  rmSync(types, { force: true });
  writeFileSync(types, readFileSync(SHIPPED_TYPES));
  return { types, tsconfig: writeIfMissing(tsconfig, TSCONFIG) ? tsconfig : null };
}

export function describeTypes({ types, tsconfig }: EditorTypes): string[] {
  const shown = (path: string): string => relative(process.cwd(), path);
  return [
    ...(tsconfig ? [`Wrote ${shown(tsconfig)}, for your editor.`] : []),
    `The types are in ${shown(dirname(types))}, which git ignores.`,
    'After a clone or an upgrade, `enbanc protocol types` writes them again.',
  ];
}

function writeIfMissing(path: string, text: string): boolean {
  if (lstatSync(path, { throwIfNoEntry: false })) return false;
  writeFileSync(path, text, { flag: 'wx' });
  return true;
}
