import { createReadStream } from 'node:fs';
import { lstat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { Git } from '../../workspace/git/git.ts';
import { JunitParser } from './junit.ts';
import type { Place } from './place.ts';
import type { Tally } from './tally.ts';

/** Dependencies, and the folders into which Maven and Gradle copy a project's fixtures. */
const NO_REPORTS = [
  ...['node_modules', 'bower_components', '.yarn', '.venv', 'venv', 'site-packages', 'vendor', 'Pods', '.m2'],
  ...['test-classes', '**/target/classes', '**/build/resources'],
];
const REUSED_TASK = /^> Task (:\S+) (?:UP-TO-DATE|FROM-CACHE)\b/;
const GRADLE_REPORT = /^(?:(.*)\/)?build\/test-results\/([^/]+)\//;
const MAX_TASKS = 20_000;

/** Finds and reads the JUnit files that stand for one run of a check. */
export class ReportFiles {
  readonly #place: Place;
  readonly #reusedTasks = new Set<string>();

  constructor(place: Place) {
    this.#place = place;
  }

  /** Gradle does not run a task again whose inputs are the same. Its old reports then still hold. */
  notice(line: string): void {
    const task = REUSED_TASK.exec(line)?.[1];
    if (task && this.#reusedTasks.size < MAX_TASKS) this.#reusedTasks.add(task);
  }

  async read(since: number, report: (tally: Tally) => void): Promise<void> {
    const paths = await this.#list();
    const reused = new Set(reportsOf(this.#reusedTasks, paths));
    const firstSeenIn = new Map<string, string>();
    for (const path of paths) {
      const file = join(this.#place.root, path);
      const stats = await lstat(file).catch(() => null);
      if (!stats?.isFile() || (stats.mtimeMs < since && !reused.has(path))) continue;
      // A merged or copied report repeats the suites of other files.
      const parser = new JunitParser(this.#place, report, ({ name, tests, time, timestamp }) => {
        if (!timestamp) return false;
        const key = [name, tests, time, timestamp].join('\n');
        if (!firstSeenIn.has(key)) firstSeenIn.set(key, path);
        return firstSeenIn.get(key) !== path;
      });
      await feed(parser, file);
    }
  }

  async #list(): Promise<string[]> {
    const exclusions = NO_REPORTS.map((folder) => `--exclude=${folder}/`);
    const args = ['ls-files', '--others', '--cached', '-z', ...exclusions, '--', '*.xml'];
    // A check may have removed the repository. Its result still stands, uncounted.
    return [...new Set(await new Git(this.#place.root).records(args).catch(() => []))];
  }
}

/** A task such as `:lib:core:test` reports to `build/test-results/test` in its project's folder. */
function reportsOf(tasks: Set<string>, paths: string[]): string[] {
  const byTask = new Map<string, { path: string; folder: string }[]>();
  for (const path of paths) {
    const [, folder = '', task] = GRADLE_REPORT.exec(path) ?? [];
    if (task) (byTask.get(task) ?? byTask.set(task, []).get(task))?.push({ path, folder });
  }
  return [...tasks].flatMap((task) => {
    const [name = '', project] = task.split(':').reverse();
    const reports = byTask.get(name) ?? [];
    const top = reports.reduce((least, { folder }) => Math.min(least, folder.length), Infinity);
    return reports
      .filter(({ folder }) => (project ? basename(folder) === project : folder.length === top))
      .map(({ path }) => path);
  });
}

async function feed(parser: JunitParser, file: string): Promise<void> {
  try {
    for await (const text of createReadStream(file, 'utf8')) {
      parser.write(text);
      if (parser.isOver) return;
    }
  } catch {
    // A file that cannot be read is no report.
  }
}
