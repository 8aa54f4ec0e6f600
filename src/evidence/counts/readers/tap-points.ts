/** An `ok` or `not ok` line of TAP. */
export interface Point {
  isOk: boolean;
  number: number | undefined;
  name: string;
  /** The subtests that it lies in, from the outside in. */
  parents: string[];
  isNested: boolean;
  hasChildren: boolean;
  /** It is skipped, or still to do. */
  isExcused: boolean;
  /** What node:test says in the YAML block below it. */
  details: { location?: string; failureType?: string; exitCode?: string; type?: string };
}

const POINT = /^(not )?ok(?: (\d+))?(?: (?!\s)(?:- )?(.*))?$/;
const DIRECTIVE = /(?:^| )# (?:(skip|todo)|time=)/i;
const DETAIL = /^(location|failureType|exitCode|type): '?(.*?)'?$/;
const MAX_DEPTH = 50;

/** Parses the lines of a TAP stream. A point is passed on at the next line, once its YAML block has been read. */
export class TapPoints {
  readonly #onPoint: (point: Point) => void;
  #subtests: { indent: number; name: string }[] = [];
  #point: Point | undefined;
  #lastIndent = 0;
  #yamlIndent: number | undefined;

  constructor(onPoint: (point: Point) => void) {
    this.#onPoint = onPoint;
  }

  /** Returns whether the line was a point or a part of one. */
  read(line: string): boolean {
    const text = line.trimStart();
    const indent = line.length - text.length;
    if (this.#readYaml(text, indent)) return true;
    this.end();
    // Stray text before a stream must not make a parent of its first point.
    if (/^(TAP version |1\.\.)/.test(line)) this.#lastIndent = 0;
    if (text.startsWith('# Subtest: ')) {
      this.#subtests = [...this.#around(indent), { indent, name: unescaped(text.slice(11)) }].slice(
        -MAX_DEPTH,
      );
    }
    const match = POINT.exec(text);
    if (!match) return false;
    const [, not, number, description = ''] = match;
    const directive = DIRECTIVE.exec(description);
    this.#point = {
      isOk: !not,
      number: number ? Number(number) : undefined,
      name: unescaped(description.slice(0, directive?.index)),
      parents: this.#around(indent).map(({ name }) => name),
      isNested: indent > 0,
      hasChildren: this.#lastIndent > indent,
      isExcused: Boolean(directive?.[1]),
      details: {},
    };
    this.#lastIndent = indent;
    return true;
  }

  end(): void {
    if (this.#point) this.#onPoint(this.#point);
    this.#point = undefined;
    this.#yamlIndent = undefined;
  }

  #readYaml(text: string, indent: number): boolean {
    if (!this.#point) return false;
    if (text === '---' && indent > this.#lastIndent) this.#yamlIndent ??= indent;
    if (this.#yamlIndent === undefined || indent < this.#yamlIndent) return false;
    if (indent > this.#yamlIndent) return true;
    const [, key, value] = DETAIL.exec(text) ?? [];
    if (key) Object.assign(this.#point.details, { [key]: value });
    if (text === '...') this.end();
    return true;
  }

  #around(indent: number): { indent: number; name: string }[] {
    return this.#subtests.filter((subtest) => subtest.indent < indent);
  }
}

function unescaped(name: string): string {
  return name.replace(/\\([\\#])/g, '$1');
}
