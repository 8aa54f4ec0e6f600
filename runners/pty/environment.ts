/** What describes the operator's terminal, and would mislead a program that runs in a pane. */
const OUTER_NAMES = new Set([
  'COLORFGBG',
  'COLUMNS',
  'GPG_TTY',
  'LINES',
  'SSH_TTY',
  'STY',
  'TERMCAP',
  'TERMINAL_EMULATOR',
  'TMUX',
  'TMUX_PANE',
  'VTE_VERSION',
  'WINDOW',
  'WINDOWID',
]);
const OUTER_PREFIXES =
  /^(TERM_|LC_TERMINAL|ALACRITTY_|GHOSTTY_|GNOME_TERMINAL_|ITERM_|KITTY_|KONSOLE_|WEZTERM_|WT_|ZELLIJ)/;

/** The environment for a program whose terminal is our emulator. */
export function terminalEnvironment(env: Record<string, string | undefined>): Record<string, string> {
  // node-pty would pass an unset variable as the word "undefined".
  const kept = Object.entries(env).filter(
    ([name, value]) => value !== undefined && !OUTER_NAMES.has(name) && !OUTER_PREFIXES.test(name),
  );
  return { ...Object.fromEntries(kept), TERM: 'xterm-256color', COLORTERM: 'truecolor' };
}
