import { availableAgents } from '../../src/host/roster.ts';
import { openMenu, openPrompt } from '../state/dialog.ts';
import type { Describe } from '../state/dialog-kinds.ts';

/** Asks for an agent and then a model, and hands on `AGENT[:MODEL]`. */
export function chooseAgent(
  describe: Describe<{ title: string; subject?: string }>,
  use: (agent: string) => unknown,
): void {
  const askModel = (agent: string): void =>
    openPrompt((run) => {
      const heading = describe(run);
      if (typeof heading === 'string') return heading;
      return {
        ...heading,
        intro: `Which model of ${agent}? Empty means its default.`,
        mayBeEmpty: true,
        submit: (model) => use(model ? `${agent}:${model}` : agent),
      };
    });
  let agents: string[] | undefined;
  openMenu((run) => {
    const heading = describe(run);
    if (typeof heading === 'string') return heading;
    agents ??= availableAgents(run.plan);
    return {
      ...heading,
      intro: 'Which agent?',
      items: agents.map((label) => ({ label, choose: () => askModel(label) })),
    };
  });
}
