import { createInterface } from 'node:readline/promises';

/** One line from the operator. It is empty where there is no terminal to ask in. */
export async function askLine(question: string): Promise<string> {
  if (!process.stdin.isTTY || !process.stdout.isTTY) return '';
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  // Ctrl+C and Ctrl+D close it without an answer.
  const closed = new Promise<string>((resolve) => terminal.once('close', () => resolve('')));
  const asked = terminal.question(`${question} `).catch(() => '');
  const answer = await Promise.race([asked, closed]);
  terminal.close();
  return answer.trim();
}

export async function confirm(question: string): Promise<boolean> {
  return /^y(es)?$/i.test(await askLine(`${question} [y/N]`));
}
