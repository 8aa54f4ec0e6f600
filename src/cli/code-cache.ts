import {
  accessSync,
  constants,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import { crc32 } from 'node:zlib';

/** V8's compiled code, by the name of a part of the program. */
export type CompiledParts = Map<string, Buffer>;

const CHECKSUM_BYTES = 4;

/** One command's compiled code. It lies with the program, or where that cannot be written to, with the user. */
export class CodeCache {
  readonly #installsFolder: string;
  readonly #digest: string;
  readonly #name: string;

  constructor(programFolder: string, digest: string, command: string) {
    this.#installsFolder = join(programFolder, '.cache');
    this.#digest = digest;
    this.#name = `${command}-${digest}-${process.version}-${process.arch}`;
  }

  read(): CompiledParts {
    for (const folder of [() => this.#installsFolder, () => requirePrivate(usersFolder())]) {
      try {
        return unpack(readFileSync(join(folder(), this.#name)));
      } catch {
        // It is missing or damaged.
      }
    }
    return new Map();
  }

  write(compile: () => CompiledParts): void {
    try {
      this.#writeIn(this.#installsFolder, compile);
    } catch {
      try {
        this.#writeWithUser(compile);
      } catch {
        // With nowhere to keep it, Enbanc only starts more slowly.
      }
    }
  }

  #writeWithUser(compile: () => CompiledParts): void {
    const folder = usersFolder();
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    this.#writeIn(requirePrivate(folder), compile);
    // An upgrade replaces the install's folder, but not this one.
    for (const name of readdirSync(folder)) {
      if (!name.includes(this.#digest)) rmSync(join(folder, name), { force: true });
    }
  }

  #writeIn(folder: string, compile: () => CompiledParts): void {
    mkdirSync(folder, { recursive: true });
    accessSync(folder, constants.W_OK);
    const draft = join(folder, `${this.#name}.${process.pid}`);
    try {
      writeFileSync(draft, pack(compile()));
      renameSync(draft, join(folder, this.#name));
    } finally {
      rmSync(draft, { force: true });
    }
  }
}

/** A cache is code, so it is not kept in `~/.cache`, where sandboxed agents may write. */
function usersFolder(): string {
  const { XDG_STATE_HOME: state = '' } = process.env;
  return join(isAbsolute(state) ? state : join(homedir(), '.local', 'state'), 'enbanc', 'code-cache');
}

function requirePrivate(folder: string): string {
  const stats = lstatSync(folder);
  if (stats.isDirectory() && stats.uid === process.getuid?.() && (stats.mode & 0o077) === 0) return folder;
  throw new Error(`${folder} is not private.`);
}

/** A line with the parts' names and lengths, then their code, then a checksum. */
function pack(parts: CompiledParts): Buffer {
  const lengths = [...parts].map(([name, code]) => [name, code.length]);
  const data = Buffer.concat([Buffer.from(`${JSON.stringify(lengths)}\n`), ...parts.values()]);
  return Buffer.concat([data, checksumOf(data)]);
}

function unpack(file: Buffer): CompiledParts {
  const data = file.subarray(0, -CHECKSUM_BYTES);
  // V8 would crash on code that is damaged inside.
  if (!file.subarray(-CHECKSUM_BYTES).equals(checksumOf(data))) throw new Error('The cache is damaged.');
  let end = data.indexOf('\n') + 1;
  const lengths: [string, number][] = JSON.parse(data.toString('utf8', 0, end));
  return new Map(
    lengths.map(([name, length]) => {
      end += length;
      return [name, data.subarray(end - length, end)];
    }),
  );
}

function checksumOf(data: Buffer): Buffer {
  const checksum = Buffer.alloc(CHECKSUM_BYTES);
  checksum.writeUInt32BE(crc32(data));
  return checksum;
}
