/**
 * Where a key applies. A narrower scope takes a key from `all`. A key of `inspection` applies in a view that has its
 * action, and a key that a view declares has `view:` and that view's id.
 */
export type Scope = 'all' | 'typing' | 'search' | 'selection' | 'inspection' | 'replay' | `view:${string}`;

export interface Binding {
  keys: readonly string[];
  scope: Scope;
  group: string;
  help: string;
  /** A user's config may give its key to another action without finding it a new one. */
  givesWay: boolean;
}

/** These and the views' own keys drive dispatch, the footer, the help and the docs. `actions/index.ts` says what each does. */
export const bindings = {
  ...group('Run', 'all', {
    step: [['s'], 'Step: release one turn, jury or gate, then pause again'],
    pause: [['p'], 'Pause after the running turns, or continue; judge a stale pass again'],
    override: [['o'], 'Override the waiting gate, or have the next one wait'],
    escalate: [['e'], 'Escalate: decide myself, second opinion, or reassign'],
    freeze: [['f'], 'Freeze the agents and their clocks now, or thaw them'],
    break: [['b'], 'Break: choose when gates wait for you'],
    note: [['n'], 'Note for the next brief of the author, or of the chosen pane'],
    retry: [['r'], 'Retry the turn of the pane in focus'],
    waive: [['w'], 'Waive a finding for the rest of the run'],
    rewind: [['u'], 'Rewind to an earlier candidate, also when the run has finished'],
    act: [['a'], 'The protocol’s own actions, where it has any'],
  }),
  ...group(
    'After the run',
    'all',
    {
      fix: [['F'], 'After a review that failed: hand its findings to an author'],
      amend: [['A'], 'After the run: add to its task, and go on'],
      commit: [['C'], 'After a pass: commit the change, and nothing else'],
      'pull-request': [['P'], 'After that: push the commit, and open or update a pull request'],
    },
    true,
  ),
  ...group('Look', 'all', {
    receipt: [['Y'], 'Copy the receipt, for a pull request'],
    theme: [['T'], 'Theme and glyphs'],
  }),
  ...group('Panes', 'all', {
    pane: [[...'123456789'], 'Choose a pane and stay on it; in the inspector, that role'],
    next: [['tab'], 'Next pane, turn or file'],
    previous: [['shift+tab'], 'The one before'],
    type: [['enter'], 'Type into the pane, or message a streaming agent'],
    zoom: [['z'], 'Zoom the pane to the whole screen, and back'],
  }),
  ...group('Panes', 'all', { 'open-task': [['O'], 'In a queue: open the task of the pane in focus'] }, true),
  ...group('Panes', 'typing', {
    'stop-typing': [['ctrl+]'], 'Stop typing into the pane'],
  }),
  ...group('Reading', 'all', {
    up: [['up', 'k'], 'Up'],
    down: [['down', 'j'], 'Down'],
    'page-up': [['pageup', 'ctrl+b'], 'A page up'],
    'page-down': [['pagedown', 'ctrl+f'], 'A page down'],
    top: [['home', 'g'], 'To the start'],
    bottom: [['end', 'G'], 'To the end, where a pane follows its output again'],
    search: [['/'], 'Search the pane or the page'],
    copy: [['y'], 'In a pane, choose lines, and then copy them; elsewhere, copy what is chosen'],
  }),
  ...group('Reading', 'search', {
    'next-match': [['n'], 'After a search: the next match'],
    'previous-match': [['N'], 'The match before'],
  }),
  ...group('Reading', 'selection', {
    mark: [['space'], 'While choosing lines: begin the selection here'],
  }),
  ...group('Inspector and diff', 'inspection', {
    follow: [
      ['enter'],
      'From a finding to its line in the diff, and from there to its judge; opens a task or a candidate',
    ],
    earlier: [['left'], 'The iteration before'],
    later: [['right'], 'The iteration after'],
    'next-finding': [[']'], 'Next finding'],
    'previous-finding': [['['], 'The finding before'],
    part: [['m'], 'More of a turn: its exact brief, raw result and output'],
    compare: [['c'], 'Compare with another iteration, or set two judges side by side'],
    edit: [['E'], 'Open the line, brief or result in $EDITOR'],
  }),
  ...group('Replay', 'replay', {
    play: [['space'], 'Play or pause'],
    backward: [['left'], 'Seek back'],
    forward: [['right'], 'Seek on'],
    'previous-event': [['['], 'To the turn, gate or action before'],
    'next-event': [[']'], 'To the next one'],
    slower: [['-'], 'Half the speed'],
    faster: [['+', '='], 'Twice the speed'],
  }),
  ...group('Terminal', 'all', {
    back: [['escape'], 'Back; at last, let the focus follow the work again'],
    redraw: [['ctrl+l'], 'Draw the screen again'],
    suspend: [['ctrl+z'], 'Suspend to the shell; the run goes on'],
    leave: [['q', 'ctrl+c'], 'Leave: detach, pause and detach, or stop'],
  }),
};

export type Action = keyof typeof bindings;

function group<Name extends string>(
  name: string,
  scope: Scope,
  rows: Record<Name, [keys: string[], help: string]>,
  givesWay = false,
): Record<Name, Binding> {
  const entries = Object.entries<[string[], string]>(rows);
  return Object.fromEntries(
    entries.map(([action, [keys, help]]) => [action, { keys, scope, group: name, help, givesWay }]),
  ) as Record<string, Binding> as Record<Name, Binding>;
}
