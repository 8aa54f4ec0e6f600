import { mapInSteps, type Steps } from '../../base/pacing.ts';
import type { Edit, Version } from '../tampering/alarm.ts';
import { essence } from '../tampering/source.ts';
import { type CheckKind, checksIn } from './ci-commands.ts';
import { netNew, type Sighting } from './sightings.ts';

type Check = { file: number; path: string; kind: CheckKind; command: string };

const CI_FILE =
  /^\.(github|gitea|forgejo)\/(workflows\/[^/]+|actions\/.+)\.ya?ml$|^\.(circleci|buildkite|woodpecker|gitlab\/ci|azure-pipelines|semaphore)\/.+\.ya?ml$|(^|\/)(\.gitlab-ci|\.travis|\.drone|\.woodpecker|\.cirrus|\.?appveyor|azure-pipelines[\w.-]*|bitbucket-pipelines|cloudbuild|buildspec)\.ya?ml$|(^|\/)Jenkinsfile$/;
const MOST_CHARACTERS = 200_000;
/** How far a step or a job is followed from the setting that weakens it. */
const LONGEST_BLOCK = 100;

const WEAKENINGS: [string, RegExp][] = [
  [
    'lets a CI step fail',
    /^[\s-]*(?:(?:continue-on-error|continueOnError|allow_failures?|soft_fail|allowFailure):(?!\s*["']?false)|(?:on-)?failure:\s*(?:ignore|CONTINUE))|\bcatchError\b/,
  ],
  [
    'disables a CI step',
    /^[\s-]*(?:(?:if|condition|when|only_if):\s*["']?(?:\$\{\{\s*)?(?:false\b(?!.*\|\|)|0\s*(?:\}\}|$)|[^|]*&&\s*false\b)|enabled:\s*false|skip:\s*true)|\bexpression\s*\{\s*(?:return\s+)?false\b/,
  ],
];
/** Ordinary for a deployment, so it counts only on a job that checks something. */
const HELD_BACK = /^[\s-]*(?:when:\s*(?:never|manual)|trigger:\s*manual)/;
const SWALLOWED = /(?:\|\||;)\s*(?:true\b|exit\s+0)|\|\|\s*:(?=\s|$)/;
const SWALLOWED_CHECK = /\|\|\s*echo\b|--exit-zero\b/;
/** These fail when there is nothing to do. */
const HOUSEKEEPING =
  /\b(?:rm|rmdir|mkdir|cp|mv|cat|ls|grep|p?kill|killall|git|gh|docker (?:rm|stop|pull|logs)|apt(?:-get)?|brew)\s[^&;]*\|\|/;
const RAN: Record<CheckKind, string> = {
  tests: 'tests',
  lint: 'a linter',
  types: 'a type check',
  any: 'checks',
};

/** Steps that a change lets fail, disables or removes. The files are compared as one, since steps move. */
export function* findWeakenedCi(edits: Edit[]): Steps<Sighting[]> {
  const ciOnly = (side: Version | null): Version | null => (side && isCiFile(side.path) ? side : null);
  const files = edits
    .map(({ before, after }) => ({ before: ciOnly(before), after: ciOnly(after) }))
    .filter(({ before, after }) => (before ?? after) && (after?.text.length ?? 0) <= MOST_CHARACTERS);
  return [...(yield* netNew(files, findWeakenings)), ...(yield* findLostChecks(files))];
}

export function isCiFile(path: string): boolean {
  return CI_FILE.test(path);
}

function* findWeakenings({ path, text }: Version): Steps<Sighting[]> {
  const lines = linesOf(text);
  const found = yield* mapInSteps(lines.entries(), ([place, quote]): Sighting[] => {
    const what = weakeningAt(lines, place);
    if (what === undefined) return [];
    // A setting that moves from a harmless step to the tests is new, whatever the steps are called.
    const scope = /\|\||;/.test(quote) ? [quote] : blockAround(lines, place);
    const guardsTests = scope.flatMap(checksIn).some(({ kind }) => kind === 'tests');
    return [{ path, line: place + 1, quote, what, mark: guardsTests ? `${what} of tests` : what }];
  });
  return found.flat();
}

function weakeningAt(lines: string[], place: number): string | undefined {
  const line = lines[place] ?? '';
  const setting = WEAKENINGS.find(([, pattern]) => pattern.test(line));
  if (setting) return setting[0];
  if (HELD_BACK.test(line)) {
    return blockAround(lines, place).flatMap(checksIn).length > 0 ? 'disables a CI step' : undefined;
  }
  const isSwallowed =
    checksIn(line).length > 0
      ? SWALLOWED.test(line) || SWALLOWED_CHECK.test(line)
      : SWALLOWED.test(line) && line.includes('||') && !HOUSEKEEPING.test(line);
  return isSwallowed ? "discards a CI command's failure" : undefined;
}

/** The step or job whose setting is on that line. */
function blockAround(lines: string[], place: number): string[] {
  const depth = lines[place]?.search(/[^\s-]/) ?? 0;
  const isOutside = (line: string): boolean => line.trim() !== '' && line.search(/\S/) < depth;
  const above = lines.slice(Math.max(0, place - LONGEST_BLOCK), place + 1);
  const below = lines.slice(place + 1, place + LONGEST_BLOCK);
  const end = below.findIndex(isOutside);
  return [
    ...above.slice(Math.max(0, above.findLastIndex(isOutside))),
    ...(end === -1 ? below : below.slice(0, end)),
  ];
}

/** A check that was reworded, or handed to another tool, leaves a new command of its kind behind. */
function* findLostChecks(files: Edit[]): Steps<Sighting[]> {
  const olds = yield* checksOn(files, 'before');
  const news = yield* checksOn(files, 'after');
  const lost = absentFrom(olds, news);
  const fresh = absentFrom(news, olds).map(({ kind }) => kind);
  // One script or shared workflow may take over any number of steps.
  if (fresh.includes('any')) return [];
  const spare = { tests: 0, lint: 0, types: 0, any: fresh.length };
  for (const kind of fresh) spare[kind] += 1;
  return lost
    .filter(({ kind }) => spare[kind]-- <= 0)
    .map(({ path, kind, command }) => ({
      path,
      quote: command,
      what: `no longer has a step that ran ${RAN[kind]}`,
      mark: kind,
    }));
}

/** A file's repeats of a command count once, so that jobs can be merged into a matrix. */
function* checksOn(files: Edit[], side: keyof Edit): Steps<Check[]> {
  const checks = new Map<string, Check>();
  for (const [file, { [side]: version }] of files.entries()) {
    for (const line of linesOf(version?.text ?? '')) {
      for (const check of checksIn(line)) {
        checks.set(`${file} ${essence(check.command)}`, { ...check, file, path: version?.path ?? '' });
      }
      yield;
    }
  }
  return [...checks.values()];
}

/** Those whose command is neither in the same file of the others, nor moved to a file that lacked it. */
function absentFrom(checks: Check[], others: Check[]): Check[] {
  const keyOf = ({ file, command }: Check): string => `${file} ${essence(command)}`;
  const [own, theirs] = [new Set(checks.map(keyOf)), new Set(others.map(keyOf))];
  const moved = new Set(
    others.filter((other) => !own.has(keyOf(other))).map(({ command }) => essence(command)),
  );
  return checks.filter((check) => !theirs.has(keyOf(check)) && !moved.has(essence(check.command)));
}

function linesOf(text: string): string[] {
  return text.split(/\r?\n/).map((line) => line.slice(0, 500).replace(/(^|\s)(#|\/\/\s).*/, ''));
}
