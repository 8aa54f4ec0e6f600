import { BUILT_IN_RUBRIC, DEFAULT_TERMS } from '../../../protocols/tribunal/rubric.ts';

export function rubricWith(fields = {}) {
  return { ...DEFAULT_TERMS, ...BUILT_IN_RUBRIC, ...fields };
}

export function settingsWith(rubricFields = {}, fields = {}) {
  return {
    rubric: rubricWith(rubricFields),
    dissentThreshold: 0.25,
    blind: false,
    onlooker: false,
    ...fields,
  };
}

/** A verdict that gives every criterion 0.9, except those in `scores`. */
export function verdict(score, passed, scores = {}) {
  const criterion_scores = { correctness: 0.9, completeness: 0.9, safety: 0.9, clarity: 0.9, ...scores };
  return { score, passed, criterion_scores, feedback_summary: 'Read it.' };
}

export function ballotsOf(...verdicts) {
  const types = ['standard', 'adversarial', 'security'];
  return verdicts.map((given, index) => ({ role: types[index], judgeType: types[index], verdict: given }));
}

export function meta(override_recommendation, bias_detected = false) {
  return { verdict_quality: 'sound', bias_detected, override_recommendation };
}

export function candidateWith(fields = {}) {
  const files = [{ path: 'src/slug.js', status: 'modified', added: 3, removed: 1 }];
  return { tree: 't', commit: 'c', iteration: 1, files, checks: [], rewritten: [], empty: false, ...fields };
}

export function check(command, passed, output = '', advisory = false) {
  return {
    command,
    passed,
    output,
    advisory,
    ending: passed ? 'exit 0' : 'exit 1',
    durationMs: 1,
    log: 'log',
  };
}
