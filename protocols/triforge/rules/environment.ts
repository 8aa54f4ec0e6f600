/** The only variables of the user's that a builder gets, beside those that its agent needs to reach its provider. */
export const BUILDER_VARIABLES = ['HOME', 'PATH', 'TMPDIR', 'TERM', 'LANG', 'COLORTERM', 'USER'];
