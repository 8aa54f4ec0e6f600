import { createHash } from 'node:crypto';
import { encodePath } from '../../workspace/git/path-bytes.ts';
import { jsonLine } from '../plain.ts';
import type { ReceiptInput } from '../receipt/receipt.ts';
import { type Problem, problemsOf, type Rule } from './problems.ts';
import { resultOf } from './result.ts';

const SCHEMA = 'https://json.schemastore.org/sarif-2.1.0.json';
/** What a viewer would make a link, a mention or a tag of. A word joiner after it shows nothing, and prevents that. */
const SELF_LINKING = /[@#](?=\w)|<(?=[a-z/!])|:(?=\/\/)|\bwww(?=\.)/gi;

/** Code scanning tracks alerts by these ids, so they never change. */
const RULES: Record<Rule, { summary: string; help: string }> = {
  finding: {
    summary: 'A reviewer found a fault',
    help: 'Mend it and review again. If it is untrue or may stay, waive it with enbanc waive.',
  },
  evidence: {
    summary: 'The checks may not have been earned',
    help: 'The change alters or avoids what tests it. Undo that, or say in the task why it is needed.',
  },
  'red-check': {
    summary: 'A check failed',
    help: 'Run the command on the change, and mend what it reports.',
  },
  failed: { summary: 'The change did not pass', help: 'Mend the red checks and the blocking findings.' },
  'not-finished': {
    summary: 'The run gave no verdict',
    help: 'Faults may have gone unreported. Go on with enbanc resume, or run it again.',
  },
  stale: { summary: 'The files changed after they were judged', help: 'Have the present files judged.' },
};

/** A SARIF 2.1.0 log, with what GitHub's code scanning requires of one. */
export function sarif(input: ReceiptInput): string {
  const { word } = resultOf(input);
  const rules = Object.entries(RULES).map(([id, { summary, help }]) => ({
    id,
    shortDescription: { text: summary },
    fullDescription: { text: `${summary}. ${help}` },
    help: { text: help },
  }));
  const run = {
    tool: { driver: { name: 'Enbanc', rules } },
    invocations: [{ executionSuccessful: word !== 'not finished' }],
    results: results(input),
    properties: { run: input.state.id, result: word },
  };
  return jsonLine({ $schema: SCHEMA, version: '2.1.0', runs: [run] });
}

function results(input: ReceiptInput): object[] {
  // Code scanning refuses a result with no location.
  const anchor = input.candidate?.files.find(({ status }) => status !== 'deleted')?.path ?? '.';
  const seen = new Map<string, number>();
  return problemsOf(input).map((problem) => {
    const { rule, level, file, line, identity, waiver } = problem;
    const digest = createHash('sha256').update(`${rule}\n${identity}`).digest('hex').slice(0, 16);
    seen.set(digest, (seen.get(digest) ?? 0) + 1);
    const physicalLocation = {
      artifactLocation: { uri: uriOf(file ?? anchor), uriBaseId: '%SRCROOT%' },
      region: { startLine: line ?? 1 },
    };
    return {
      ruleId: rule,
      level,
      message: { text: message(problem) },
      locations: [{ physicalLocation }],
      partialFingerprints: { primaryLocationLineHash: `${digest}:${seen.get(digest)}` },
      ...(waiver && {
        suppressions: [{ kind: 'external', status: 'accepted', justification: unlinked(waiver) }],
      }),
    };
  });
}

/** In a message, brackets make an embedded link and braces a placeholder. */
function message({ title, text, file, waiver }: Problem): string {
  const lines = [
    `${title}: ${text}`,
    waiver,
    file === null && 'This is about the whole change, not this line.',
  ];
  return unlinked(lines.filter(Boolean).join('\n'))
    .replaceAll(/[\\[\]]/g, '\\$&')
    .replaceAll(/[{}]/g, '$&$&');
}

function unlinked(text: string): string {
  return text.replaceAll(SELF_LINKING, '$&\u2060');
}

/** By bytes, since a file's name need not be UTF-8. */
function uriOf(path: string): string {
  return encodePath(path)
    .toString('latin1')
    .replaceAll(/[^\w./~-]/g, (byte) => `%${byte.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`);
}
