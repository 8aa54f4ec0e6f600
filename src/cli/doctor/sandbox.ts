import { findProgram } from '../../../runners/agents/index.ts';
import { sandboxFault } from '../../../runners/sandbox/bubblewrap.ts';
import { note, type Observation, ok, warning } from './observation.ts';

/** By the package manager. */
const INSTALL_LINES = {
  'apt-get': 'sudo apt-get install bubblewrap',
  dnf: 'sudo dnf install bubblewrap',
  pacman: 'sudo pacman -S bubblewrap',
  zypper: 'sudo zypper install bubblewrap',
  apk: 'sudo apk add bubblewrap',
};
const NAMESPACE_ADVICE =
  'Allow user namespaces. On Ubuntu, load the AppArmor profile bwrap-userns-restrict from apparmor-profiles.';

/** A run can start without a sandbox, so its lack is never a problem. */
export function examineSandbox(): Observation {
  const fault = sandboxFault();
  if (!fault) return ok('sandbox', 'bubblewrap starts');
  const text = `none, since ${fault.cause}.`;
  if (fault.kind === 'unsupported') return note('sandbox', text);
  return warning(
    'sandbox',
    `${text} ${fault.kind === 'missing' ? `Install: ${installLine()}` : NAMESPACE_ADVICE}`,
  );
}

function installLine(): string {
  const known = Object.entries(INSTALL_LINES).find(([program]) => findProgram(program, process.env, '/'));
  return known?.[1] ?? INSTALL_LINES['apt-get'];
}
