import { basename, extname } from 'node:path';
import { startOf } from '../folders.ts';
import { parentOf } from '../paths.ts';
import { stemOf } from './kinds.ts';
import type { Ignored } from './survey.ts';

/** `compiled`: a tracked file is its source. `likely`: its name or its neighbours suggest that a tool made it. */
type Origin = 'compiled' | 'likely' | null;

const GENERATED_NOTICE =
  /@generated|do not edit|(auto-?|code |automatically )generated|^\W*(file |this \w+ (is|was|has been) )?generated\b/im;
const NOTICE_BYTES = 600;
const GENERATED_NAME =
  /^_version\.py$|_pb2(_grpc)?\.pyi?$|[._](pb|g|gen|generated|freezed|min)\.(go|dart|cc|h|cs|css|[jt]sx?)$|\.d\.[cm]?ts$|\.(js|css)\.map$/;

const SOURCE = /\.([cm]?[jt]sx?|vue|svelte|coffee|res|elm|s?css|sass|less|styl)$/;
const TARGET = /\.([cm]?js|d\.[cm]?ts|css|map)$/;
const TARGET_FOLDER = /^(libs?|es\d*|esm|cjs|umd|types|public|static|(dist|build|out|lib)[-_.].*)$/;
/** So many namesakes of tracked files in one folder are no accident. */
const FEWEST_NAMESAKES = 3;

/** Tells, by names alone, what a build made outside the usual output folders: `lib/config.js` of `src/config.ts`. */
export function findBuilt(tracked: () => Iterable<string>): (entry: Ignored, file: string) => Origin {
  let sources: Map<string, string[]> | undefined;
  const sourcesOf = (file: string): string[] => {
    sources ??= byStem(tracked());
    return TARGET.test(file) ? (sources.get(stemOf(file)) ?? []) : [];
  };
  const targetFolders = new Map<Ignored, boolean>();
  const isTargetFolder = (entry: Ignored): boolean => {
    if (!targetFolders.has(entry)) {
      const namesakes = [...entry.files.keys()].filter((file) => sourcesOf(file).length > 0).length;
      const isUsual = entry.path.split('/').some((name) => TARGET_FOLDER.test(name));
      targetFolders.set(entry, namesakes >= (isUsual ? 1 : FEWEST_NAMESAKES));
    }
    return targetFolders.get(entry) === true;
  };

  return (entry, file) => {
    if (TARGET.test(file)) {
      const isBeside = (source: string): boolean =>
        parentOf(source) === parentOf(file) && !/^\.[cm]?js$/.test(extname(source));
      if (sourcesOf(file).some(isBeside)) return 'compiled';
      if (isTargetFolder(entry)) return sourcesOf(file).length > 0 ? 'compiled' : 'likely';
    }
    return GENERATED_NAME.test(basename(file)) ? 'likely' : null;
  };
}

export function saysGenerated(root: string, path: string): boolean {
  return GENERATED_NOTICE.test(startOf(root, path, NOTICE_BYTES) ?? '');
}

function byStem(paths: Iterable<string>): Map<string, string[]> {
  const sources = new Map<string, string[]>();
  for (const path of paths) {
    if (!SOURCE.test(path)) continue;
    const alike = sources.get(stemOf(path));
    if (alike) alike.push(path);
    else sources.set(stemOf(path), [path]);
  }
  return sources;
}
