import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { listProtocols, PROJECT_PROTOCOLS, whyNotAName } from '../../../api/catalog.ts';
import { errorCode, UsageError } from '../../../base/errors.ts';
import { requireRepository } from '../../../host/launch/planning.ts';
import { requireOperator } from '../../../host/operator.ts';
import { jsonLine, plain } from '../../../reports/plain.ts';
import { describeTypes, writeEditorTypes } from './types.ts';

export async function create(name: string, { json }: { json?: boolean }): Promise<number> {
  requireOperator();
  const problem = whyNotAName(name);
  if (problem) throw new UsageError(problem);
  const { root } = await requireRepository(process.cwd());
  const file = join(root, PROJECT_PROTOCOLS, `${name}.ts`);
  requireFreeName(root, name);
  writeNewFile(file, firstProtocol(name));
  const types = writeEditorTypes(root);

  const command = `enbanc run --protocol ${name} "your task"`;
  const lines = [
    `Wrote ${relative(process.cwd(), file)}: an author works and a critic reviews, for up to three rounds.`,
    ...describeTypes(types),
    `Run it as it is, or edit it first: ${command}`,
  ];
  console.log(json ? jsonLine({ v: 1, name, file, ...types, command }) : plain(lines.join('\n')));
  return 0;
}

function requireFreeName(root: string, name: string): void {
  const taken = listProtocols(root).find((protocol) => protocol.name === name);
  if (taken?.file === null)
    throw new UsageError(`${name} is built in. Choose another name, such as my-${name}.`);
  if (taken) throw takenError(taken.file);
}

function writeNewFile(file: string, text: string): void {
  try {
    mkdirSync(dirname(file), { recursive: true });
  } catch (error) {
    const blocker = [dirname(file), dirname(dirname(file))].find(existsSync);
    if (!blocker || !['EEXIST', 'ENOTDIR'].includes(errorCode(error) ?? '')) throw error;
    throw new UsageError(`${blocker} is not a folder. Move it away, and try again.`);
  }
  try {
    writeFileSync(file, text, { flag: 'wx' });
  } catch (error) {
    throw errorCode(error) === 'EEXIST' ? takenError(file) : error;
  }
}

function takenError(file: string): UsageError {
  return new UsageError(`${file} exists already. Edit it, or choose another name.`);
}

function firstProtocol(name: string): string {
  return `import { defineProtocol, unanimous, z } from 'enbanc';

export default defineProtocol({
  api: 1,
  name: '${name}',
  summary: 'an author works, and a critic reviews',
  // Each option is a key of [${name}] in enbanc.toml, and a flag.
  options: z.object({
    focus: z.string().default('bugs').describe('what the critic looks for'),
  }),
  roles: {
    author: { can: 'write', remembers: true },
    critic: { can: 'run', judges: true },
  },
  // A resume calls this again from the top. Read files and the clock only inside run.step().
  async play(run) {
    let feedback = '';
    for await (const round of run.rounds(3)) {
      await round.turn('author', \`Do the task.\\n\\n\${feedback}\`);
      const candidate = await round.candidate();
      const reviews = await round.review('critic', candidate, \`Look for \${run.options.focus}.\`);
      const gate = await round.gate(candidate, unanimous(reviews));
      if (gate.passed) return gate;
      feedback = gate.feedback;
    }
  },
});
`;
}
