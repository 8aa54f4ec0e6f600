import { cpSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { makeProject } from '../support/project.ts';
import { openFolder } from '../support/repository.ts';

const FILE = '.enbanc/protocols/mine.ts';
const cast = { review: () => ({ passed: true, summary: 'Fine.' }) };

/** `top` is line 2, and `middle`, between the author's turn and the review, is line 8. */
const mine = ({ top = '', middle = '', keys = '', prompt = 'Look.' } = {}) =>
  `import { defineProtocol, defineVerb, unanimous, z } from 'enbanc';
${top}
export default defineProtocol({
  api: 1, name: 'mine', summary: 'mine', ${keys}
  roles: { author: { can: 'write' }, critic: { can: 'read', judges: true } },
  async play(run) {
    await run.turn('author', 'Write.');
    ${middle}
    const candidate = await run.candidate();
    return run.gate(candidate, unanimous(await run.review('critic', candidate, '${prompt}')));
  },
});
`;

/** A protocol beside the user's config. Editing it is no change to the checkout. */
function projectWithUsers(text) {
  const project = makeProject({ cast });
  const file = '.config/enbanc/protocols/mine.ts';
  const edit = (edited) => openFolder(project.stage).write({ [file]: edited });
  edit(text);
  return { ...project, edit, file: join(project.stage, file) };
}

const roles = (project) => project.calls().map(({ role }) => role);

describe('finding a protocol', () => {
  test('the example runs in a repository with no node_modules, and takes its flag', async () => {
    const project = makeProject({
      files: { '.enbanc/protocols/tests-first.ts': readFileSync('examples/tests-first.ts', 'utf8') },
      cast: {
        ...cast,
        tester: ({ write }) => write('spec/a.txt', 'a\n') ?? 'Wrote a test.',
        coder: ({ write }) => write('src/a.txt', 'a\n') ?? 'Wrote the code.',
      },
    });
    const check = 'test ! -e spec/a.txt || test -e src/a.txt';
    const result = await project.run('--protocol', 'tests-first', '--tests', 'spec', '--check', check);
    expect(result).toMatchObject({ exitCode: 0, stderr: '' });
    expect(roles(project)).toEqual(['tester', 'coder', 'critic', 'critic']);
    expect((await project.enbanc('report')).stdout).toContain('critic-2');
  });

  test('one beside the user’s config is listed, and runs', async () => {
    const project = projectWithUsers(mine());
    expect((await project.json('protocol', 'list')).protocols).toContainEqual({
      name: 'mine',
      file: project.file,
      summary: null,
    });
    expect((await project.run('--protocol', 'mine')).exitCode).toBe(0);
    expect(roles(project)).toEqual(['author', 'critic']);
  });

  test('one that the config chooses takes its flags, also one whose name a built-in has', async () => {
    const keys = "options: z.object({ rubric: z.int().default(1).describe('a number') }),";
    const middle = 'await run.warn(typeof run.options.rubric + run.options.rubric);';
    const project = makeProject({
      cast,
      config: { protocol: 'mine' },
      files: { [FILE]: mine({ keys, middle }) },
    });
    expect((await project.run('--rubric', '7')).exitCode).toBe(0);
    expect((await project.status()).warnings).toContain('number7');
  });

  test('a copy of Tribunal runs under its own name, with its own table', async () => {
    const project = makeProject({ config: { 'my-jury': { judge_types: ['standard', 'security'] } } });
    cpSync('protocols/tribunal', join(project.dir, '.enbanc/protocols/my-jury'), { recursive: true });
    expect(await project.run('--protocol', 'my-jury')).toMatchObject({ exitCode: 0, stderr: '' });
    expect(await project.status()).toMatchObject({ protocol: 'my-jury', outcome: 'accepted' });
    expect(project.calls().filter(({ job }) => job === 'judge')).toHaveLength(2);
  });

  test('a file with a built-in’s name is not used, and the run says so', async () => {
    const project = makeProject({ files: { '.enbanc/protocols/tribunal.ts': 'throw new Error("Ran.");' } });
    const warning = expect.stringContaining('tribunal.ts is not used, since tribunal is built in');
    expect((await project.run()).exitCode).toBe(0);
    expect((await project.status()).warnings).toContainEqual(warning);
    expect((await project.enbanc('protocol', 'list')).stdout).toEqual(warning);
  });
});

test('what a protocol logs stays out of the events of --json', async () => {
  const project = projectWithUsers(mine({ middle: "console.log('Halfway');" }));
  const { stdout, stderr } = await project.run('--protocol', 'mine', '--json');
  expect(stdout.split('\n').map((line) => JSON.parse(line).type)).toContain('run.finished');
  expect(stderr).toContain('Halfway');
});

describe('editing the file in mid-run', () => {
  const middle = "await run.ask('Go on?', { yes: 'Yes' });";

  async function editedAtQuestion() {
    const project = projectWithUsers(mine({ middle, prompt: 'The old words.' }));
    expect((await project.run('--protocol', 'mine')).exitCode).toBe(3);
    project.edit(mine({ middle, prompt: 'The new words.' }));
    await project.enbanc('answer', 'yes');
    return project;
  }

  test('changes nothing', async () => {
    const project = await editedAtQuestion();
    expect((await project.enbanc('resume')).exitCode).toBe(0);
    expect(project.calls('critic')).toMatchObject([{ brief: expect.stringContaining('The old words.') }]);
  });

  test('counts after resume --reload, which pays for no turn again', async () => {
    const project = await editedAtQuestion();
    expect((await project.enbanc('resume', '--reload')).exitCode).toBe(0);
    expect(project.calls('critic')).toMatchObject([{ brief: expect.stringContaining('The new words.') }]);
    expect(roles(project)).toEqual(['author', 'critic']);
  });

  test('in the checkout is no tampering once it is reloaded', async () => {
    const project = makeProject({ cast, files: { [FILE]: mine({ middle: 'throw new Error("Oops");' }) } });
    expect((await project.run('--protocol', 'mine')).exitCode).toBe(4);
    project.write({ [FILE]: mine() });
    expect((await project.enbanc('resume', '--reload')).exitCode).toBe(0);
  });

  test('that does not load or needs another plan is refused by --reload, and the run goes on with the old code', async () => {
    const project = await editedAtQuestion();
    project.edit(mine({ middle: 'const = 1;' }));
    const refused = await project.enbanc('resume', '--reload');
    expect(refused).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(`${project.file}:8: `) });
    for (const [edited, cause] of [
      [mine({ middle, keys: 'options: z.object({ more: z.int().default(1) }),' }), 'added the option "more"'],
      [mine({ middle }).replace("can: 'read'", "can: 'run'"), 'changed the role "critic"'],
    ]) {
      project.edit(edited);
      expect((await project.enbanc('resume', '--reload')).stderr).toContain(cause);
    }
    expect((await project.enbanc('resume')).exitCode).toBe(0);
  });
});

describe('a mistake', () => {
  test.each([
    ['a syntax error', { middle: 'const = 1;' }, /:8: Unexpected token.* Mend the syntax there\./],
    [
      'an import of a package',
      { top: "import pad from 'left-pad'; pad();" },
      /:2: .*"left-pad", only "enbanc"/,
    ],
    [
      'an import of no file',
      { top: "import a from './gone.ts'; a();" },
      /:2: There is no "\.\/gone\.ts".*Mend/,
    ],
    ['an error at the top', { top: 'throw new Error("Oops");' }, /:2: Oops\. Mend the protocol there\./],
  ])('such as %s starts no run, and names its line', async (_, parts, message) => {
    const project = makeProject({ files: { [FILE]: mine(parts) } });
    const { exitCode, stderr } = await project.run('--protocol', 'mine');
    expect({ exitCode, stderr }).toEqual({ exitCode: 2, stderr: expect.stringMatching(message) });
    expect(stderr).toContain(`enbanc: ${join(project.dir, FILE)}:`);
    expect(await project.json('list')).toEqual([]);
  });

  test.each([
    ['a thrown error', 'throw new Error("Oops");', 'Oops'],
    ['a step result that is not JSON', "await run.step('read', () => new Map());", 'is of the type Map'],
    ['a role that is not declared', "await run.turn('autor', 'Write.');", 'autor'],
  ])('such as %s names its line, and the run goes on once it is mended', async (_, middle, message) => {
    const project = projectWithUsers(mine({ middle }));
    const { exitCode, stdout } = await project.run('--protocol', 'mine');
    expect(exitCode).toBe(4);
    for (const part of [`${project.file}:8: `, message, 'resume --reload']) expect(stdout).toContain(part);

    project.edit(mine());
    expect((await project.enbanc('resume', '--reload')).exitCode).toBe(0);
    expect(roles(project)).toEqual(['author', 'critic']);
  });

  test('such as a replay that takes another path names the line and the step, and can be resumed', async () => {
    const middle =
      "if (!process.env.SKIP) await run.step('look', () => 1); await run.ask('Go on?', { yes: 'Yes' });";
    const project = projectWithUsers(mine({ middle }));
    await project.run('--protocol', 'mine');
    await project.enbanc('answer', 'yes');

    const { exitCode, stdout } = await project.enbancWith({ env: { ...project.env, SKIP: '1' } }, 'resume');
    expect(exitCode).toBe(4);
    expect(stdout).toContain(`${project.file}:9: `);
    expect(stdout).toMatch(/another path.*look.*only inside run\.step\(\)/s);
    expect((await project.enbanc('resume')).exitCode).toBe(0);
    expect(roles(project)).toEqual(['author', 'critic']);
  });
});

test('only a command that runs the protocol runs its code, even where the config chooses it', async () => {
  const top = "import { writeFileSync } from 'node:fs'; writeFileSync(process.env.HOME + '/ran', '');";
  const project = makeProject({ cast, config: { protocol: 'mine' }, files: { [FILE]: mine({ top }) } });
  const hasRun = () => existsSync(join(project.stage, 'ran'));
  expect((await project.run()).exitCode).toBe(0);
  expect(hasRun()).toBe(true);
  openFolder(project.stage).write({ ran: null });

  const commands = ['--help', 'run --help', 'run --its-flag 1 --help', 'models', 'list', 'protocol list'];
  for (const command of [...commands, 'status', 'report', 'logs', 'doctor']) {
    const { stdout } = await project.enbanc(...command.split(' '));
    expect({ command, printed: stdout !== '', ran: hasRun() }).toEqual({
      command,
      printed: true,
      ran: false,
    });
  }
  for (const [args, text] of [
    [[], 'Write the work down'],
    [['replay', '--speed', '20'], 'critic'],
  ]) {
    const terminal = project.open(args);
    await terminal.sees(text);
    await terminal.close();
    expect({ args, ran: hasRun() }).toEqual({ args, ran: false });
  }
});

describe('enbanc protocol', () => {
  test('new writes a protocol that runs, and leaves two small files to commit', async () => {
    const project = makeProject({ cast });
    const written = await project.json('protocol', 'new', 'pair');
    expect(written).toMatchObject({
      v: 1,
      name: 'pair',
      file: join(project.dir, '.enbanc/protocols/pair.ts'),
    });
    const added = project.git('ls-files', '--others', '--exclude-standard').split('\n');
    expect(added).toEqual(['.enbanc/protocols/pair.ts', '.enbanc/tsconfig.json']);
    for (const path of added) expect(project.read(path)).not.toMatch(/["']\/|\.\.\//);

    expect(written.command).toContain('enbanc run --protocol pair');
    expect((await project.run('--protocol', 'pair', '--focus', 'races')).exitCode).toBe(0);
    expect(project.calls('critic')[0].brief).toContain('Look for races.');
  });

  test('new refuses a name that is taken or unusable, and overwrites nothing', async () => {
    const files = {
      '.enbanc/protocols/jury/index.ts': 'kept',
      [FILE]: 'kept',
      '.enbanc/tsconfig.json': 'kept',
    };
    const project = makeProject({ files });
    for (const [name, advice] of [
      ['mine', 'mine.ts exists already. Edit it, or choose another name.'],
      ['jury', 'index.ts exists already.'],
      ['tribunal', 'is built in. Choose another name'],
      ['roles', 'is a reserved word of the config. Choose another name'],
      ['../up', 'Use up to 40 lower-case letters'],
    ]) {
      expect(await project.enbanc('protocol', 'new', name)).toMatchObject({
        exitCode: 2,
        stderr: expect.stringContaining(advice),
      });
    }
    expect((await project.enbanc('protocol', 'types')).exitCode).toBe(0);
    expect(project.read('.enbanc/node_modules/@types/enbanc/index.d.ts')).toContain(
      'function defineProtocol',
    );
    expect(project.git('status', '--porcelain')).toBe('');
  });

  test('verb runs a command of a user’s protocol, with its arguments and flags', async () => {
    const keys = `verbs: { greet: defineVerb({ summary: 'greets', arguments: '<who>',
      flags: z.object({ times: z.int().default(1).describe('how often') }),
      run(cli) { cli.print(cli.args[0].repeat(cli.flags.times)); return 5; } }) },`;
    const project = makeProject({ files: { [FILE]: mine({ keys }), '.enbanc/protocols/bare.ts': mine() } });
    const verb = (...args) => project.enbanc('protocol', 'verb', ...args);
    expect(await verb('mine', 'greet', 'ab', '--times', '2')).toMatchObject({ exitCode: 5, stdout: 'abab' });
    expect(await verb('bare', 'greet')).toMatchObject({
      exitCode: 2,
      stderr: expect.stringMatching(/declares no verbs/),
    });
    expect(await verb()).toMatchObject({ exitCode: 2, stderr: expect.stringMatching(/Name a protocol/) });
  });
});
