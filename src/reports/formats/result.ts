import { counted, listed } from '../../base/quantities.ts';
import { currentIteration, decisionOf } from '../../engine/state/queries.ts';
import type { ReceiptInput } from '../receipt/receipt.ts';
import { standing } from '../summary.ts';
import { taskCounts } from '../tasks.ts';

export interface Result {
  word: 'passed' | 'passed by override' | 'failed' | 'not finished';
  passed: boolean;
  /** Sentences in plain text. Empty for a pass that the gate gave. */
  why: string;
}

/** How a run came out. A gate that passed on the way is no pass of the run. */
export function resultOf({ state, vitals }: ReceiptInput): Result {
  const record = currentIteration(state);
  const explanation = record && decisionOf(state, record)?.explanation;
  const override = record?.gate?.override;
  if (state.plan.tasks && state.outcome === 'rejected') {
    return {
      word: 'failed',
      passed: false,
      why: `Not all tasks passed: ${taskCounts(state)}. The branch has only those that did.`,
    };
  }
  switch (state.outcome) {
    case 'accepted':
      return { word: 'passed', passed: true, why: '' };
    case 'overridden':
      return {
        word: 'passed by override',
        passed: true,
        why: sentence('The operator’s reason', override?.reason) || 'The operator overrode a gate.',
      };
    case 'rejected':
      return {
        word: 'failed',
        passed: false,
        why:
          (override && !override.passed && sentence('The operator failed it', override.reason)) ||
          (record?.gate?.passed ? '' : sentence('The gate blocked it', explanation)) ||
          'The work was rejected.',
      };
    default: {
      const waitsOn = sentence(' It waits on', state.questions[0]?.text);
      const why = `The run is ${standing(state, vitals).replace('for you', 'for a person')}, so this is no verdict.`;
      return { word: 'not finished', passed: false, why: why + waitsOn };
    }
  }
}

/** A sentence if the files are no longer those that were judged, and else nothing. */
export function staleness({ changedSince }: ReceiptInput): string {
  if (!changedSince?.length) return '';
  return `${counted(changedSince.length, 'file')} changed after the judging, which this does not cover: ${listed(changedSince, 5)}.`;
}

function sentence(lead: string, text: string | undefined): string {
  return text ? `${lead}: ${text.trim().replace(/(?<![.?!])$/, '.')}` : '';
}
