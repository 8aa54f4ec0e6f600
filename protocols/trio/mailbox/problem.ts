/** Something wrong in a mailbox file. */
export interface Problem {
  file: string;
  /** Null when it concerns the whole file. */
  line: number | null;
  message: string;
}

export function describeProblem({ file, line, message }: Problem): string {
  return `${file}${line === null ? '' : `, line ${line}`}: ${message}`;
}

/** Text of a file, as a message quotes it. */
export function quoted(text: string): string {
  const line = text.trim();
  return JSON.stringify(line.length > 80 ? `${line.slice(0, 79)}…` : line);
}
