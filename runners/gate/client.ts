import type { GateHook, TurnSetup } from '../agents/adapter.ts';

const DAY_S = 24 * 60 * 60;
/** An agent runs the command when its hook times out, so the hook must give up first. Timers end at 24.8 days. */
export const HOOK_TIMEOUT_S = 24 * DAY_S;
const PATIENCE_MS = 20 * DAY_S * 1000;

/** A file in the turn's folder, by which an agent that may skip its hooks shows that it has not. */
export const GATE_IS_LIVE = 'gate-is-live';

const NO_ANSWER = 'Enbanc’s command gate gave no answer, so the command was not run.';

/** It runs before every shell command, so it loads nothing, and leaves all the thinking to the host. */
const CLIENT = `const { connect } = require('node:net');

exports.ask = (path, input, patienceMs = ${PATIENCE_MS}) =>
  new Promise((resolve, reject) => {
    let reply = '';
    const socket = connect(path).setEncoding('utf8');
    const timer = setTimeout(() => socket.destroy(), patienceMs);
    socket.on('data', (chunk) => (reply += chunk));
    socket.on('error', () => {});
    socket.on('close', () => {
      clearTimeout(timer);
      if (reply.endsWith('\\n')) resolve(reply);
      else reject(new Error(${JSON.stringify(NO_ANSWER)}));
    });
    socket.write(JSON.stringify(input) + '\\n');
  });

if (require.main === module) {
  exports.ask(process.argv[2], JSON.parse(require('node:fs').readFileSync(0, 'utf8'))).then(
    (reply) => process.stdout.write(reply),
    () => process.exit(1),
  );
}
`;

/** Writes the client for one turn. Agents run the command when a hook fails, unless it exits 2. */
export function installGateClient(socket: string, write: TurnSetup['write']): GateHook {
  const client = write('gate.cjs', CLIENT);
  const call = [process.execPath, client, socket].map(quoted).join(' ');
  const script = write('gate.sh', `NODE_OPTIONS= exec ${call}\n`);
  return { socket, client, command: `sh ${quoted(script)} || { echo ${quoted(NO_ANSWER)} >&2; exit 2; }` };
}

export function quoted(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}
