/** Prompts are Markdown files that the build turns into strings. */
declare module '*.md' {
  const text: string;
  export default text;
}
