import { makeProject } from './project.ts';

const verdict = (score, more = {}) =>
  JSON.stringify({
    score,
    passed: score > 0.5,
    criterion_scores: { correctness: score, completeness: score, safety: score, clarity: score },
    feedback_summary: `It gets ${score}.`,
    ...more,
  });

/**
 * It goes by the task's text: "shares NAME" adds a line to NAME.list, which conflicts, "fails" is refused by its judge, and "asks"
 * needs a person. A turn that is killed and taken again does the same. The file `kill-agent` in its home has it die, once.
 */
const AGENT = `echo "$ENBANC_JOB $ENBANC_TASK" >>"$HOME/turns"
task=$(grep -F "] $ENBANC_TASK " tasks.md)
case $ENBANC_JOB:$task in
work:*asks*) echo 'BLOCKED: which port?' ;;
work:*)
  echo "$ENBANC_ITERATION" >"$ENBANC_TASK.txt"
  case $task in *shares*)
    list=\${task##* }.list
    { grep '^T' "$list"; echo "$ENBANC_TASK"; } | sort -u >"$HOME/$ENBANC_TASK"
    mv "$HOME/$ENBANC_TASK" "$list" ;;
  esac
  echo Done. ;;
meta:*) echo '{"verdict_quality": "sound", "bias_detected": false}' ;;
*fails*) echo '${verdict(0.2, { findings: [{ text: 'It is wrong.', blocking: true }] })}' ;;
*) echo '${verdict(0.9)}' ;;
esac >"$HOME/result-$$"
! rm "$HOME/kill-agent" 2>/dev/null || kill -9 $$
mv "$HOME/result-$$" "$ENBANC_RESULT_FILE"
`;

/** A project with these tasks in `tasks.md`, whose agents are one quick shell script. */
export function makeShellQueue(tasks, { files, config, env } = {}) {
  return makeProject({
    env,
    files: { 'agent.sh': AGENT, 'tasks.md': tasks.map((task) => `- [ ] ${task}\n`).join(''), ...files },
    config: {
      checks: ['true'],
      agents: { shell: { command: ['sh', 'agent.sh'] } },
      roles: { default: { agent: 'shell' } },
      tribunal: { judge_types: ['standard'] },
      ...config,
    },
  });
}

export const statesOf = ({ tasks }) => Object.fromEntries(tasks.map(({ id, state }) => [id, state]));
