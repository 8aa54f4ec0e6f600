import type { Reader, ReaderContext } from '../reader.ts';
import { fullName, numberOf, Tally } from '../tally.ts';

const TARGET = /^ +Running (?:unittests )?(\S+) \(.*\/([^/]+)-[0-9a-f]{16}\)$/;
const RESULT = /^test result: (?:ok|FAILED)\. \d+ passed; \d+ failed; \d+ ignored;/;
const NOT_COMPILED = /^error: could not compile `([^`]+)`(?: \(([^)]*)\))?/;
const NEXTEST_SUMMARY = /^ +Summary \[ *[\d.]+s\] (\d+)(?:\/\d+)? tests? run: (.*)$/;
const NEXTEST_FAILURE =
  /^ +(?:TRY \d+ )?(?:FAIL|TIMEOUT|ABORT|SIG[A-Z]+) \[ *[\d.]+s\] (?:\([^)]*\) )?(\S+) (.+)$/;

/** `cargo test`, which reports on each test program and on each crate's doc tests in turn. */
export function cargoReader({ command, place, report }: ReaderContext): Reader {
  const broken = new Tally();
  let target: string | undefined;
  /** The test program that is running. */
  let tally: Tally | undefined;
  let isListing = false;

  function readProgram(program: Tally, line: string): void {
    if (/^test .* \.\.\. (ok|FAILED)$/.test(line)) program.ran++;
    // The heading stands first over what the failed tests printed, and then over their names.
    if (line === 'failures:') program.names.clear();
    isListing = line === 'failures:' || (isListing && line.startsWith('    '));
    if (isListing && line !== 'failures:') {
      program.name(fullName(target, line.trimStart().replace(/ \(line \d+\)/, '')));
    }
    if (RESULT.test(line)) {
      program.failures = numberOf('failed', line);
      program.ran = numberOf('passed', line) + program.failures;
    } else if (line.startsWith('error: test failed, to rerun ')) {
      // It crashed before its summary.
      program.fail(target ?? 'a test program');
    } else return;
    report('Cargo', program);
    tally = undefined;
    target = undefined;
  }

  return {
    read(line) {
      const [, file, crate] = TARGET.exec(line) ?? [];
      if (file) target = `${place.path(file)} (${crate})`;
      if (/^running \d+ tests?$/.test(line)) tally ??= new Tally();
      if (tally) readProgram(tally, line);
      // Which of a crate's targets fails first is a race, so the crate alone is named.
      const [, name, kind = ''] = NOT_COMPILED.exec(line) ?? [];
      if (name && (/\btest\b/.test(kind) || /\btest\b|nextest/.test(command))) broken.fail(name);
    },
    end() {
      if (broken.failures > 0) report('Cargo', broken);
    },
  };
}

/** nextest indents what each test printed, so the reader above passes it by. */
export function nextestReader({ report }: ReaderContext): Reader {
  /** From its summary on. The failures are listed again after that. */
  let tally: Tally | undefined;

  function flush(): void {
    if (tally) report('Cargo', tally);
    tally = undefined;
  }

  return {
    read(line) {
      if (/^ +Starting \d+ tests? across /.test(line)) flush();
      const [, program, name] = NEXTEST_FAILURE.exec(line) ?? [];
      if (name) tally?.name(fullName(program, name));
      const [, ran, outcomes = ''] = NEXTEST_SUMMARY.exec(line) ?? [];
      if (!ran) return;
      flush();
      tally = new Tally();
      tally.ran = Number(ran);
      tally.failures = tally.ran - numberOf('passed', outcomes);
    },
    end: flush,
  };
}
