import sax from 'sax';
import type { Place } from './place.ts';
import { isTestFile } from './readers/node-test.ts';
import { fullName, Tally } from './tally.ts';

type Attributes = Record<string, string | undefined>;

interface TestCase {
  attributes: Attributes;
  isSkipped: boolean;
  /** The message of its failure or error. */
  failure?: string;
}

const MAX_LENGTH = 128 * 2 ** 20;
const MAX_DEPTH = 100;
/** Runners let a few stray characters into their reports. Text with more is no XML. */
const MAX_ERRORS = 1000;
const NOT_RUN = /^(skipped|disabled|notrun|ignored)$/i;

/** Reads JUnit XML in pieces, and reports each document when it closes. */
export class JunitParser {
  readonly #parser = sax.parser(true);
  readonly #place: Place;
  readonly #report: (tally: Tally) => void;
  readonly #isRepeated: (suite: Attributes) => boolean;
  /** The open elements. Only suites have a name. */
  readonly #open: { suite?: string; isRepeated?: boolean }[] = [];
  #tally = new Tally();
  #case: TestCase | undefined;
  #length = 0;
  #errors = 0;
  #hasClosed = false;
  #isAbandoned = false;

  constructor(place: Place, report: (tally: Tally) => void, isRepeated = (_suite: Attributes) => false) {
    this.#place = place;
    this.#report = report;
    this.#isRepeated = isRepeated;
    this.#parser.onopentag = ({ name, attributes }) => this.#enter(name, attributes as Attributes);
    this.#parser.onclosetag = (name) => this.#leave(name);
    this.#parser.onerror = (error) => {
      if (++this.#errors > MAX_ERRORS) throw error;
      this.#parser.resume();
    };
  }

  /** The report has ended, or the text has turned out to be none. */
  get isOver(): boolean {
    return this.#isAbandoned || (this.#hasClosed && this.#open.length === 0);
  }

  write(text: string): void {
    this.#length += text.length;
    this.#isAbandoned ||= this.#length > MAX_LENGTH;
    try {
      if (!this.#isAbandoned) this.#parser.write(text);
    } catch {
      this.#isAbandoned = true;
    }
  }

  #enter(name: string, attributes: Attributes): void {
    const depth = this.#open.length;
    if (depth === 0 ? !/^testsuites?$/.test(name) : depth > MAX_DEPTH) throw new Error('Not a JUnit report');
    const isSuite = name === 'testsuite';
    this.#open.push(isSuite ? { suite: attributes.name, isRepeated: this.#isRepeated(attributes) } : {});
    if (name === 'testcase') this.#case = { attributes, isSkipped: NOT_RUN.test(attributes.status ?? '') };
    if (!this.#case) return;
    if (name === 'skipped') this.#case.isSkipped = true;
    if (name === 'failure' || name === 'error') this.#case.failure = attributes.message ?? '';
  }

  #leave(name: string): void {
    this.#open.pop();
    if (name === 'testcase') {
      if (this.#case && !this.#open.some(({ isRepeated }) => isRepeated)) this.#count(this.#case);
      this.#case = undefined;
    }
    if (this.#open.length > 0) return;
    this.#report(this.#tally);
    this.#tally = new Tally();
    this.#hasClosed = true;
  }

  #count(testCase: TestCase): void {
    if (testCase.isSkipped) return;
    const { classname, name } = testCase.attributes;
    const suites = this.#open.flatMap(({ suite }) => suite ?? []);
    const file = fileBehind(testCase, suites);
    if (!file) this.#tally.ran++;
    if (testCase.failure === undefined) return;
    this.#tally.failures++;
    // node:test gives every test the class `test`.
    const scope = classname && classname !== 'test' ? [classname] : suites;
    this.#tally.name(file ? this.#place.path(file) : fullName(...scope, name));
  }
}

/** The file for which a runner made up this case, because it found no test in it. */
function fileBehind({ attributes, failure }: TestCase, suites: string[]): string | undefined {
  const { classname, name = '' } = attributes;
  if (failure === 'collection failure')
    return `${[classname, name].filter(Boolean).join('.').replaceAll('.', '/')}.py`;
  const isNodeFile = classname === 'test' && suites.length === 0;
  const isVitestFile = classname === name && failure !== undefined;
  return (isNodeFile || isVitestFile) && isTestFile(name) ? name : undefined;
}
