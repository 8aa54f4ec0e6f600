import { expect, test } from 'vitest';
import { commandLine } from '../../src/cli/command-line.ts';
import { EXAMPLES } from '../../src/cli/examples.ts';

test('the help leads with the commands for a newcomer, each with an example', async () => {
  const help = await helpOf();
  const [first] = help.slice(help.indexOf('Start here:')).split('\n\n');
  expect(help.match(/^\S.*:$/gm).slice(0, 2)).toEqual(['Options:', 'Start here:']);
  expect(first.match(/^ {2}\w+|\$ enbanc \w+/gm)).toEqual(
    ['demo', 'review', 'run', 'queue'].flatMap((name) => [`  ${name}`, `$ enbanc ${name}`]),
  );
});

test('the help of every command fits 80 columns', async () => {
  const pathsUnder = (command, path) => [
    path,
    ...command.commands.flatMap((child) => pathsUnder(child, [...path, child.name()])),
  ];
  for (const path of pathsUnder(await commandLine(['--help']), [])) {
    if (path.join(' ') === 'protocol verb') continue;
    const tooWide = (await helpOf(...path)).split('\n').filter((line) => line.length > 80);
    expect({ path, tooWide }).toEqual({ path, tooWide: [] });
  }
});

test.each(Object.values(EXAMPLES).flatMap(Object.keys))(
  '`%s` is in the help, and is accepted',
  async (line) => {
    const [, ...args] = line.match(/"[^"]*"|\S+/g).map((word) => word.replaceAll('"', ''));
    expect(await helpOf(args[0])).toContain(`\n  ${line}\n`);

    const program = await commandLine(args);
    let isAccepted = false;
    commandAt(program, [args[0]]).action(() => {
      isAccepted = true;
    });
    await program.parseAsync(args, { from: 'user' });
    expect(isAccepted).toBe(true);
  },
);

async function helpOf(...path) {
  let text = '';
  commandAt(await commandLine([...path, '--help']), path)
    .configureOutput({ writeOut: (part) => (text += part), getOutHelpWidth: () => 80 })
    .outputHelp();
  return text;
}

function commandAt(program, path) {
  return path.reduce((parent, name) => parent.commands.find((child) => child.name() === name), program);
}
