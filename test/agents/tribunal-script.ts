import { RUN_SUITE } from './suite.ts';

const APPROVAL = {
  score: 0.9,
  passed: true,
  criterion_scores: { correctness: 0.9, completeness: 0.9, safety: 0.9, clarity: 0.9 },
  feedback_summary: 'Fine.',
};

/** A Tribunal that passes at once, for agents whose model cannot be named. A role is known by its brief. */
export function byBrief({ body, tools }) {
  if (body.includes('verdict_quality'))
    return { text: '{"verdict_quality": "sound", "bias_detected": false}' };
  if (body.includes('criterion_scores')) {
    const isToProbe = tools.includes('Bash') && !body.includes('probe-has-run');
    return isToProbe ? { shell: `${RUN_SUITE}; echo probe-has-run` } : { text: JSON.stringify(APPROVAL) };
  }
  if (body.includes('edit-has-run')) return { text: 'I wrote answer.txt.' };
  return { shell: `${RUN_SUITE}; echo final > answer.txt && echo edit-has-run` };
}
