import type { TurnSetup } from '../agents/adapter.ts';

/** The files through which the hooks and the turn talk, in the turn's folder. */
export const HOOK_LOG = 'hooks.jsonl';
export const ADVICE_FOLDER = 'advice';
/** In a piece of advice, it stands for the event of the hook that will deliver it. */
export const ANY_EVENT = '@EVENT@';

/** It runs after every tool call, so it is a shell script and not a start of Node. */
const SCRIPT = `folder=$(dirname "$0")
case $1 in
record)
  { cat; echo; } >>"$folder/${HOOK_LOG}"
  ;;
attach)
  cat >/dev/null
  # Whoever renames a file delivers it, so nothing is delivered twice.
  mv "$folder/$2" "$folder/$2.taken" 2>/dev/null && cat "$folder/$2.taken"
  ;;
compact)
  # A sub-agent's context is not the role's.
  case $(cat) in *'"agent_id":"'*) exit 0 ;; esac
  echo >>"$ENBANC_COMPACTION_FILE"
  ;;
advise)
  # The advice is not meant for a sub-agent.
  case $(cat) in *'"agent_id":"'*) exit 0 ;; esac
  for advice in "$folder/${ADVICE_FOLDER}"/*.json; do
    mv "$advice" "$advice.taken" 2>/dev/null && exec sed "s/${ANY_EVENT}/$2/" "$advice.taken"
  done
  ;;
esac
exit 0
`;

export interface Hook {
  event: string;
  command: string;
}

/** Writes the script for one turn, and returns the variable by which its hooks find it. */
export function installHookScript({ write }: TurnSetup): Record<string, string> {
  return { ENBANC_HOOK: write('hook.sh', SCRIPT) };
}

/** Logs the event for the turn to read. */
export function recording(event: string): Hook {
  return hook(event, 'record');
}

/** Reports that the agent is about to compact its context. Claude Code and Codex share the event. */
export const COMPACTING = hook('PreCompact', 'compact');

/** Hands the model a piece of advice, if one is waiting. */
export function advising(event: string): Hook {
  return hook(event, `advise ${event}`);
}

/** Hands the model `context`, the first time that the event occurs. */
export function attaching(event: string, context: string, { write }: TurnSetup): Hook {
  write('context.json', JSON.stringify(withContext(event, context)));
  return hook(event, 'attach context.json');
}

/** The answer of a hook that has something to tell the model. Claude Code and Codex share its form. */
export function withContext(hookEventName: string, additionalContext: string): object {
  return { hookSpecificOutput: { hookEventName, additionalContext } };
}

/** The answer of a hook on whether a tool may run, in the form that Claude Code and Codex share. */
export function withDecision(
  permissionDecision: 'allow' | 'deny',
  permissionDecisionReason?: string,
): object {
  return {
    hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision, permissionDecisionReason },
  };
}

/** The path stays in a variable, since the agent gives this line to a shell. */
function hook(event: string, action: string): Hook {
  return { event, command: `sh "$ENBANC_HOOK" ${action}` };
}
