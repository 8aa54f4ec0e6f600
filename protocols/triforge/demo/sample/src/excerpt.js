/** The start of a text, with an ellipsis where it was cut. */
export function excerpt(text, length) {
  return text.length <= length ? text : `${text.slice(0, length - 1)}…`;
}
