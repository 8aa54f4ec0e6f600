// Each starts one pane for each script, with the keyboard in the first.
import { join } from 'node:path';

export async function tmux(stage, scripts) {
  stage.write('tmux.conf', 'set -g history-limit 2000\nset -g status off\nset -s escape-time 0\n');
  // The socket is in the stage's folder, so no other server is ever reached.
  const server = ['-L', 'bench', '-f', join(stage.folder, 'tmux.conf')];
  const [first, ...rest] = scripts;
  const splits = rest.flatMap((script) => [';', 'split-window', 'sh', script, ';', 'select-layout', 'tiled']);
  const session = stage.open(
    'tmux',
    ...server,
    'new-session',
    'sh',
    first,
    ...splits,
    ';',
    'select-pane',
    '-t',
    '0',
  );
  await session.sees(...scripts.map((_, index) => `READY<${index}>`));
  session.adopt(Number(stage.run('tmux', ...server, 'display', '-p', '#{pid}')));
  return { session, stop: () => stage.run('tmux', ...server, 'kill-server') };
}

/** The scripts are the judges of a Tribunal. The cost is that of host and relay together. */
export async function enbanc(stage, scripts) {
  stage.commitProject({ judges: scripts });
  const session = stage.openEnbanc('run', 'Be measured', '--yes');
  await session.sees(...scripts.map((_, index) => `READY<${index}>`));
  session.adopt(stage.status().pid);
  session.press('2\r');
  await session.sees('Typing into pane0');
  return { session, stop: () => stage.enbanc('stop') };
}
