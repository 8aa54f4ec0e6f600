const MINUTE_MS = 60_000;
const UNIT_MS: Record<string, number> = {
  ms: 1,
  milli: 1,
  s: 1000,
  m: MINUTE_MS,
  h: 3_600_000,
  d: 86_400_000,
};
const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];

const LEAD = '(?:try again|retry|resets?)';
/** A unit goes by its first letter, but milliseconds and months are not minutes. */
const AMOUNT = String.raw`(\d+(?:\.\d+)?) ?(ms|milli|m(?!o)|[shd])[a-z]*`;
/** As in "try again in 1.5s" and "resets after 2 hours 5 minutes". */
const DURATION = new RegExp(`${LEAD} (?:in|after) ((?:${AMOUNT},? ?(?:and )?)+)`, 'i');
const DAY = String.raw`(?<month>${MONTHS.join('|')})[a-z]* (?<day>\d\d?)[a-z]*,? (?:(?<year>\d{4}) |at )?`;
const ZONE = String.raw`(?: \(?(?<zone>[a-z_]+(?:/[\w+-]+)+|UTC|GMT))?`;
/** As in "resets 3pm (Europe/Paris)" and "try again at Dec 27th, 2026 10:35 PM". */
const CLOCK = new RegExp(
  String.raw`${LEAD} (?:at )?(?:${DAY})?(?<hour>\d+)(?::(?<minute>\d\d))?\s?(?<half>[ap])m${ZONE}`,
  'i',
);

/** How long a message about a limit says to wait. A time of day with no zone is in the machine's. */
export function waitNamedIn(message: string, now = new Date()): number | undefined {
  const duration = message.match(DURATION)?.[1];
  if (duration) return durationMs(duration);
  const clock = message.match(CLOCK)?.groups;
  return clock && Math.max(0, nextTime(clock, now.getTime()) - now.getTime());
}

function durationMs(text: string): number {
  const parts = [...text.toLowerCase().matchAll(new RegExp(AMOUNT, 'g'))];
  return Math.ceil(
    parts.reduce((sum, [, amount, unit = '']) => sum + Number(amount) * (UNIT_MS[unit] ?? 0), 0),
  );
}

/** The UTC fields of `time` stand for a clock on the wall in the message's zone. */
function nextTime(
  { year, month, day, hour, minute, half, zone }: Record<string, string | undefined>,
  now: number,
): number {
  const time = new Date(now + offsetMs(zone, now));
  // The offset is looked up twice, since the clocks may change before then.
  const instant = (): number =>
    time.getTime() - offsetMs(zone, time.getTime() - offsetMs(zone, time.getTime()));
  if (month) {
    time.setUTCFullYear(
      Number(year ?? time.getUTCFullYear()),
      MONTHS.indexOf(month.toLowerCase()),
      Number(day),
    );
  }
  // The seconds are left out of the message, so only the end of that minute is safe.
  time.setUTCHours(
    (Number(hour) % 12) + (half?.toLowerCase() === 'p' ? 12 : 0),
    Number(minute ?? 0) + 1,
    0,
    0,
  );
  // A time that has only just passed is a clock that runs ahead, and not tomorrow.
  if (year || now - instant() < 5 * MINUTE_MS) return instant();
  if (month) time.setUTCFullYear(time.getUTCFullYear() + 1);
  else time.setUTCDate(time.getUTCDate() + 1);
  return instant();
}

/** How far a zone is ahead of UTC at a time. One that is unknown counts as the machine's. */
function offsetMs(timeZone: string | undefined, at: number): number {
  try {
    const name = new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName: 'longOffset' }).format(at);
    const [, sign = '+', hours = 0, minutes = 0] = name.match(/GMT([+-])(\d\d):(\d\d)/) ?? [];
    return (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes)) * MINUTE_MS;
  } catch {
    return -new Date(at).getTimezoneOffset() * MINUTE_MS;
  }
}
