// Takes a list through Tribunal, one commit for each line: enbanc run --protocol checklist --task-file TODO.md
import { defineProtocol, type Gate, UsageError } from 'enbanc';

export default defineProtocol({
  api: 1,
  name: 'checklist',
  summary: 'each open item of a checklist goes through Tribunal, and is committed',
  calls: ['tribunal'],
  commits: 'Each item that passes is committed on the current branch.',
  prepare({ task }) {
    const items = [...task.matchAll(/^\s*[-*] \[ \] (.+)$/gm)].map(([, item = '']) => item.trim());
    if (items.length === 0)
      throw new UsageError('The task has no open item. Write each as "- [ ] what to do".');
    return { settings: { items } };
  },
  async play(run) {
    let last: Gate | null = null;
    for (const item of run.settings.items) {
      last = await run.call('tribunal', { task: item });
      if (!last) return;
      const { refusal, changed } = await run.commit(last, item);
      if (refusal || changed.length > 0) {
        await run.warn(`"${item}" passed, but could not be committed.`);
        return;
      }
    }
    return last;
  },
});
