import type { Command } from 'commander';

/** The commands that a newcomer needs, with what each example does. The first example is also in `enbanc --help`. */
export const EXAMPLES = {
  demo: {
    'enbanc demo': 'Watch an author and a jury at work. It needs no account and no config.',
    'enbanc demo review': 'Watch a review. Any other built-in protocol can be named too.',
    'enbanc demo --headless': 'Print the progress as lines of text.',
  },
  review: {
    'enbanc review': 'Review your branch, with your uncommitted work.',
    'enbanc review --staged "fix the rounding of tax"':
      'Review what is staged, and tell the judges what it is meant to do.',
    'enbanc review --fix': 'Review, and then have an agent fix what the judges found.',
    'enbanc review --pr 12 --post': 'Review a pull request, and post the findings on it.',
  },
  run: {
    'enbanc run "add retries"': 'Have one agent do the task, and others judge the result.',
    'enbanc run --task-file task.md --check "npm test"':
      'Read the task from a file, and name the command that must pass.',
    'enbanc run "add retries" --agent actor=claude --budget 5':
      'Choose the author, and start no more turns once $5 is spent.',
    'enbanc run "add retries" --worktree --detach': 'Work on a new branch, in the background.',
  },
  queue: {
    'enbanc queue TODO.md': 'Run each open task of the file, and commit those that pass.',
    'enbanc queue TODO.md --list': 'Check how Enbanc reads the file. Nothing is started.',
    'enbanc queue TODO.md --budget 20 --detach': 'Leave the queue to work overnight, with a budget of $20.',
    'enbanc queue --issues ready': 'Take the tasks from the open GitHub issues labelled "ready".',
  },
};

/** Shows a command's first example in the list of commands, and all of them at the end of its own help. */
export function withExamples(command: Command): Command {
  const examples = Object.entries(EXAMPLES[command.name() as keyof typeof EXAMPLES]);
  const blocks = examples.map(([line, meaning]) => `  ${line}\n      ${meaning}`);
  return command
    .summary(`${command.description()}\n$ ${examples[0]?.[0]}`)
    .addHelpText('after', `\nExamples:\n${blocks.join('\n')}`);
}
