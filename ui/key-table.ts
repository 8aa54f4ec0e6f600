import { ACTIONS, bindingOf, Keymap } from './keymap.ts';

/** The key map as the docs show it, in Markdown. */
export function keyTable(): string {
  const keymap = new Keymap();
  const groups = [...new Set(ACTIONS.map((action) => bindingOf(action).group))];
  const sections = groups.map((group) => {
    const rows = ACTIONS.filter((action) => bindingOf(action).group === group).map((action) => {
      const keys = keymap.labels(action).map((label) => `\`${label}\``);
      return `| ${keys.join(' ')} | ${action === 'pane' ? '' : `\`${action}\``} | ${bindingOf(action).help} |`;
    });
    return [`## ${group}`, '', '| Key | Action | Does |', '|---|---|---|', ...rows, ''].join('\n');
  });
  return sections.join('\n');
}
