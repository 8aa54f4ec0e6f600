import type { Reader, ReaderContext } from '../reader.ts';
import { fullName, Tally } from '../tally.ts';
import { type Point, TapPoints } from './tap-points.ts';

interface Stream {
  tally: Tally;
  points: number;
  excused: number;
  hasVersion?: boolean;
  planned?: number;
  /** tape names a test in a comment, and only its assertions in the points. */
  heading?: string;
}

const PLAN = /^1\.\.(\d+)(?: #.*)?$/;
const PROVE_FILE = /^\S+ \.{2,}$/;
const PROVE_FAILURE = /^(\S+) +\(Wstat: (\d+) (?:\([^)]*\) )?Tests: \d+ Failed: (\d+)\)$/;
const PROVE_SUMMARY = /^Files=\d+, Tests=(\d+), +\d+ wallclock secs/;

/** Any TAP but node:test's, and the summary of `prove`. Points count only in a stream with a version or a plan. */
export function tapReader({ place, report }: ReaderContext): Reader {
  const points = new TapPoints(count);
  let stream = newStream();
  /** The streams that `prove -v` may have passed on. Its summary takes their place. */
  let held: Stream | undefined;
  let proved = new Tally();

  function count({ isOk, number, name, parents, isNested, hasChildren, isExcused, details }: Point): void {
    if (isComplete(stream) || (number === 1 && !isNested && !hasChildren && !isAnnounced(stream))) close();
    if (number === undefined && !isAnnounced(stream)) return;
    if (!isNested) stream.points++;
    if (isExcused && !isNested) stream.excused++;
    if (isExcused || hasChildren || details.type === 'suite') return;
    stream.tally.ran++;
    if (isOk) return;
    stream.tally.failures++;
    // bats adds a time when asked to.
    stream.tally.name(fullName(stream.heading, ...parents, name.replace(/ in \d+ms$/, '') || 'unnamed test'));
  }

  function close(): void {
    const closed = stream;
    stream = newStream();
    if (!(closed.points > 0 ? isAnnounced(closed) : closed.planned === 0)) return;
    if (held) {
      held.tally.add(closed.tally);
      held.excused += closed.excused;
      held.points++;
    } else report('TAP', closed.tally);
  }

  function readPlan(planned: number): void {
    const endsStream = stream.planned === undefined && (stream.hasVersion || stream.points === planned);
    if (!endsStream) close();
    stream.planned = planned;
  }

  function readProve(line: string): void {
    if (PROVE_FILE.test(line)) {
      close();
      held ??= newStream();
    }
    const [, file, status, failed] = PROVE_FAILURE.exec(line) ?? [];
    if (file && (status !== '0' || failed !== '0')) {
      proved.failures += Number(failed) || 1;
      proved.name(place.path(file));
    }
    const total = PROVE_SUMMARY.exec(line)?.[1];
    if (total === undefined) return;
    close();
    proved.ran = Number(total) - (held?.excused ?? 0);
    report('TAP', proved);
    proved = new Tally();
    held = undefined;
  }

  return {
    read(line) {
      if (points.read(line)) return;
      const planned = PLAN.exec(line)?.[1];
      if (planned) readPlan(Number(planned));
      else if (/^TAP version 1\d$/.test(line)) {
        close();
        stream.hasVersion = true;
      } else if (/^# suites \d+$/.test(line)) {
        // It was node:test's, which has a reader of its own.
        stream = newStream();
      } else if (line.startsWith('# ')) {
        const isHeading = stream.hasVersion && stream.planned === undefined && !line.startsWith('# Subtest');
        stream.heading = isHeading ? line.slice(2) : undefined;
      } else readProve(line);
    },
    end() {
      points.end();
      close();
      if (held?.points) report('TAP', held.tally);
    },
  };
}

function newStream(): Stream {
  return { tally: new Tally(), points: 0, excused: 0 };
}

function isAnnounced({ hasVersion, planned }: Stream): boolean {
  return hasVersion || planned !== undefined;
}

function isComplete({ planned, points }: Stream): boolean {
  return planned !== undefined && points >= planned;
}
