import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { section, show } from 'enbanc/demo';
import { callOf, type DemoTask, ownTask, sourceOf, TASKS } from './tasks.ts';

export async function reviewTask(): Promise<object> {
  const findings = await probe(ownTask());
  const summary = findings.length === 0 ? 'Every probe holds.' : 'An edge case fails.';
  await show('speech', summary);
  return { status: findings.length === 0 ? 'APPROVED' : 'CHANGES_REQUESTED', summary, findings };
}

export async function reviewLane(brief: string): Promise<object> {
  const listing = section(brief, 'The change') ?? '';
  const files = [...listing.matchAll(/^- (\S+) \((added|modified)/gm)].map(([, path]) => path as string);
  const findings: object[] = [];
  if (process.env.ENBANC_SEAT === 'architecture') {
    for (const file of files) findings.push(...(await unnamedNumbers(file)));
  } else {
    for (const task of TASKS) findings.push(...(await probe(task)));
  }
  const summary = `Findings in ${files.length} files: ${findings.length}.`;
  await show('speech', summary);
  return { summary, findings, review_scope: files, coverage: 'complete' };
}

/** Runs the code, and derives all that it says from what happened. */
async function probe(task: DemoTask): Promise<object[]> {
  const file = sourceOf(task);
  await show('action', `Probe ${file}`);
  const module = await import(pathToFileURL(resolve(file)).href);
  const findings: object[] = [];
  for (const example of [...task.examples, ...task.probes]) {
    const [argument, expected] = example;
    const actual = module[task.exported](argument);
    const outcome = `${callOf(task, example)} is ${JSON.stringify(actual)}`;
    await show(actual === expected ? 'good' : 'bad', outcome);
    const detail = `It should be ${JSON.stringify(expected)}.`;
    if (actual !== expected)
      findings.push({ severity: 'P2', confidence: 'HIGH', file, line: 2, summary: outcome, detail });
  }
  return findings;
}

async function unnamedNumbers(file: string): Promise<object[]> {
  await show('action', `Read ${file}`);
  const index = readFileSync(file, 'utf8')
    .split('\n')
    .findIndex((line) => / \/ \d\b/.test(line));
  if (index === -1) return [];
  const summary = 'the reading speed is a bare number';
  await show('note', `P3 ${summary}`);
  return [{ severity: 'P3', confidence: 'HIGH', file, line: index + 1, summary, detail: 'Give it a name.' }];
}
