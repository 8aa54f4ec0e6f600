/** One of the programs whose lines a task runner mixes into a single output. */
export interface Source {
  /** What stands before each of its lines. */
  prefix: string;
  /** The package that it tests. */
  label?: string;
  folder?: string;
}

const MAX_ANNOUNCED = 2000;
const PNPM_START = /^([^\s$]+) ([\w:.-]+)\$ /;
const TURBO_START = /^((\S+?):[\w:.-]{1,80}:) cache (?:miss|hit|bypass)\b/;
/** pnpm's `folder script:` and turbo's `package:task:`. Much else looks the same, so they must be announced. */
const ANNOUNCED = /^(?:\S+ )??\S+:(?= |$)/;
/** As concurrently and Yarn write it. */
const BRACKETED = /^\[[\w@/:. -]{1,80}\]:?(?= |$)/;

/** Recognises the prefixes that pnpm, turbo and concurrently put before their programs' lines. */
export class Prefixes {
  readonly #announced = new Map<string, Source>();

  sourceOf(line: string): Source | undefined {
    this.#learn(line);
    const announced = this.#announced.size > 0 && this.#announced.get(ANNOUNCED.exec(line)?.[0] ?? '');
    if (announced) return announced;
    const prefix = BRACKETED.exec(line)?.[0];
    return prefix === undefined ? undefined : { prefix };
  }

  #learn(line: string): void {
    const source = announcedBy(line);
    if (source && this.#announced.size < MAX_ANNOUNCED) this.#announced.set(source.prefix, source);
  }
}

function announcedBy(line: string): Source | undefined {
  const [, folder, script] = PNPM_START.exec(line) ?? [];
  if (folder) return { prefix: `${folder} ${script}:`, folder, label: folder === '.' ? undefined : folder };
  const [, prefix, label] = (line.includes(': cache ') && TURBO_START.exec(line)) || [];
  return prefix ? { prefix, label } : undefined;
}
