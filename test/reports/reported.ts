import { readForReceipt } from '../../src/reports/receipt/read.ts';
import { RunRecords } from '../../src/runs/records.ts';
import { playShop, SOURCE } from '../evidence/shop.ts';

export const CHANGE = { 'price.sh': `${SOURCE}# A note.\n` };

export const HOSTILE =
  '[click](https://evil.example) <img src=x> @octocat #12 {0} 100%\n::error::forged\n ##[error]forged';

export function inputOf(run) {
  return readForReceipt(new RunRecords(run.status().records), null);
}

/** A run of one iteration, whose critic refuses it with these findings. */
export function playRefused(findings, { edits = CHANGE, ...options } = {}) {
  const critic = (turn) => ({
    passed: false,
    summary: HOSTILE,
    findings: typeof findings === 'function' ? findings(turn) : findings,
  });
  return playShop([edits], { critic, maxIterations: 1, ...options });
}

/** The lines that a runner of GitHub Actions would obey. */
export function commandsIn(text) {
  return text
    .replaceAll(/\p{DI}/gu, '')
    .split(/[\r\n]/)
    .filter((line) => /^\s*::.*::|##\[[a-z]{3}/i.test(line));
}
