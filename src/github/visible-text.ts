const INVISIBLE = /(?![\n\t])[\p{Cc}\p{Cf}\p{Default_Ignorable_Code_Point}]/gu;
/** A comment that is never closed hides the rest of the text, if it starts a line. */
const HTML_COMMENT = /<!--(?:-?>|.*?-->)|^ {0,3}<!--.*/gms;

/** Text that a person cannot see on the page must not reach a model as its task. */
export function visibleText(text: string): string {
  let shown = text.replaceAll(INVISIBLE, '');
  // Taking one comment out may join the halves of another.
  for (let before = ''; before !== shown; ) {
    before = shown;
    shown = shown.replaceAll(HTML_COMMENT, '');
  }
  return shown.trim();
}
