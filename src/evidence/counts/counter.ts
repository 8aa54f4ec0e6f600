import type { TestCount } from '../../engine/evidence-vocabulary.ts';
import { LineSplitter } from './lines.ts';
import { Output } from './output.ts';
import { Place } from './place.ts';
import { ReportFiles } from './report-files.ts';
import type { Runner } from './runners.ts';
import { clipName, Tally } from './tally.ts';

export interface CountedLine {
  command: string;
  root: string;
  /** Where it runs, from the root. */
  folder: string;
}

/** Counts the tests that one run of a check ran, from its output as that arrives. */
export class TestCounter {
  readonly #place: Place;
  readonly #output: Output;
  readonly #lines: LineSplitter;
  readonly #files: ReportFiles;
  readonly #runners = new Set<Runner>();
  readonly #printed = new Tally();
  /** It is kept apart because it nearly always repeats what a runner has printed. */
  #xml: Tally | undefined;

  constructor({ command, root, folder }: CountedLine) {
    this.#place = new Place(root, folder);
    this.#files = new ReportFiles(this.#place);
    this.#output = new Output({ command, place: this.#place, report: (...run) => this.#add(...run) });
    this.#lines = new LineSplitter((piece) => {
      this.#files.notice(piece.text);
      this.#output.read(piece);
    });
  }

  write(chunk: Buffer): void {
    this.#lines.write(chunk);
  }

  /**
   * Undefined when no known report was seen. With `filesSince`, a time by the file system's clock, JUnit files that
   * were written from then on stand in for an output without one.
   */
  async finish(filesSince?: number): Promise<TestCount | undefined> {
    this.#lines.end();
    this.#output.end();
    if (this.#runners.size > 0) return summarise([...this.#runners], this.#printed);
    if (!this.#xml && filesSince !== undefined) {
      await this.#files.read(filesSince, (tally) => this.#add('JUnit XML', tally));
    }
    return this.#xml && summarise(['JUnit XML'], this.#xml);
  }

  #add(runner: Runner | null, tally: Tally): void {
    const portable = (name: string): string => clipName(this.#place.withoutRoot(name));
    if (runner === 'JUnit XML') {
      this.#xml ??= new Tally();
      this.#xml.add(tally, portable);
      return;
    }
    if (runner) this.#runners.add(runner);
    this.#printed.add(tally, portable);
  }
}

/** Sorted, since parallel tests end in any order. */
function summarise(runners: Runner[], { ran, failures, names }: Tally): TestCount {
  return { runners: runners.sort(), ran, failures, failed: [...names].sort() };
}
