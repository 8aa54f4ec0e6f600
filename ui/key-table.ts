import { loadKeymap } from './load-keymap.ts';

/** The key map as the docs show it, in Markdown. */
export function keyTable(): string {
  const keymap = loadKeymap();
  const sections = [...keymap.groups()].map(([group, actions]) => {
    const rows = actions.map((action) => {
      const keys = keymap.labels(action).map((label) => `\`${label}\``);
      return `| ${keys.join(' ')} | ${action === 'pane' ? '' : `\`${action}\``} | ${keymap.bindingOf(action).help} |`;
    });
    return [`## ${group}`, '', '| Key | Action | Does |', '|---|---|---|', ...rows, ''].join('\n');
  });
  return sections.join('\n');
}
