const SECONDS = { h: 3600, m: 60, s: 1 };

/** 5400 gives "90m". */
export function formatMinutes(seconds) {
  return `${Math.floor(seconds / SECONDS.m)}m`;
}
