// What `enbanc stats` takes over many runs.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onStage, percentile, removeCodeCache, timed } from './stage.mjs';

const PROTOCOLS = ['tribunal', 'trident', 'trio', 'triad', 'triforge', 'review'];

/** The first call after an install. The runs are the stored journals of all protocols in turn. */
export function coldStats(count) {
  return onStage((stage) => {
    stage.commitProject();
    const project = stage.run('git', 'rev-parse', '--show-toplevel').trim();
    const journals = PROTOCOLS.map((name) =>
      readFileSync(new URL(`../journals/v2/${name}.jsonl`, import.meta.url)),
    );
    for (let run = 0; run < count; run++) {
      const folder = join(stage.folder, `.local/state/enbanc/runs/run-${run}`);
      mkdirSync(folder, { recursive: true });
      writeFileSync(join(folder, 'journal.jsonl'), journals[run % journals.length]);
      writeFileSync(join(folder, 'card.json'), JSON.stringify({ createdAt: run, projects: [project] }));
    }
    removeCodeCache();
    const statsMs = timed(() => stage.enbanc('stats'));
    if (JSON.parse(stage.enbanc('stats', '--json').stdout).runs !== count)
      throw new Error('Some runs are not counted.');
    const starts = Array.from({ length: 15 }, () => timed(() => stage.run(process.execPath, '-e', '0')));
    return { statsMs, nodeMs: percentile(starts, 0.5) };
  });
}
