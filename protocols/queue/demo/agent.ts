import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { introduce, playTurn, runTests, section, show } from 'enbanc/demo';
import { reviewJury } from '../../tribunal/demo/meta.ts';
import { callText, type Helper, helperOfTask } from './helpers.ts';

const INDEX = 'src/index.js';

await playTurn(async (turn) => {
  await introduce(turn);
  if (turn.role === 'meta') return reviewJury(turn.brief);
  return turn.role === 'actor' ? work(helperOfTask(), turn.brief) : judge(helperOfTask());
});

/** Every task adds a line at the end of the index, so two that run side by side conflict there. */
async function work(helper: Helper, brief: string): Promise<string> {
  const { name, drafts, cases } = helper;
  const lines = readFileSync(INDEX, 'utf8').split('\n');
  const kept = lines.filter((line) => line.startsWith('export'));
  const isConflict = lines.some((line) => line.startsWith('<<<<<<<'));
  if (isConflict) await show('action', `Keep both sides of ${INDEX}`);
  // A turn that was killed as it wrote the index has left it empty, so every module is listed again.
  const modules = [
    ...readdirSync('src').flatMap((file) => /^(?!index\.)(\w+)\.js$/.exec(file)?.[1] ?? []),
    name,
  ];
  const exports = modules.map((each) => `export { ${each} } from './${each}.js';`);
  writeFileSync(INDEX, `${[...new Set([...kept, ...exports])].join('\n')}\n`);

  await show('action', `Write src/${name}.js`);
  const isLater =
    brief.includes('back from its merge') || section(brief, 'Why the last attempt came back') !== undefined;
  writeFileSync(`src/${name}.js`, drafts.at(isLater ? -1 : 0) ?? '');
  const asserts = cases
    .slice(0, isLater ? undefined : 1)
    .map(({ args, gives }) => `  assert.equal(${callText(helper, args)}, '${gives}');\n`);
  const imports = `import assert from 'node:assert/strict';\nimport { test } from 'node:test';\nimport { ${name} } from '../src/index.js';\n`;
  writeFileSync(`test/${name}.test.js`, `${imports}\ntest('${name}', () => {\n${asserts.join('')}});\n`);
  return `Added ${name}(). Tests: ${await runTests()}.`;
}

/** Calls the function in the working folder, and derives the verdict from what it gives. */
async function judge(helper: Helper): Promise<object> {
  const exported = await import(pathToFileURL(resolve(INDEX)).href);
  const findings: object[] = [];
  for (const { args, gives } of helper.cases) {
    const given = exported[helper.name](...args);
    const text = `${callText(helper, args)} gives '${given}'${given === gives ? '' : `, not '${gives}'`}`;
    await show(given === gives ? 'good' : 'bad', text);
    if (given !== gives) findings.push({ text, blocking: true, file: `src/${helper.name}.js`, line: 2 });
  }
  const held = helper.cases.length - findings.length;
  const score = (0.9 * held) / helper.cases.length;
  const scores = { correctness: score, completeness: score, safety: score, clarity: score };
  const summary = `${held} of ${helper.cases.length} calls give what the task asks.`;
  return {
    score,
    passed: findings.length === 0,
    criterion_scores: scores,
    feedback_summary: summary,
    findings,
  };
}
