/** What the one who wanted to run a command is told. */
export function refusalText({ reason, alternative }: { reason: string; alternative?: string }): string {
  return `Denied by Enbanc’s command gate. ${reason}${alternative ? `\nInstead: ${alternative}` : ''}`;
}
