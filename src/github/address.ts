import { UsageError } from '../base/errors.ts';
import { printable, runUnattended } from './run-unattended.ts';

/** Where a repository is. `repository` is `OWNER/NAME`. */
export type Address = { host: string; repository: string };

const WITH_SCHEME = /^(https?|git|ssh|git\+ssh|ssh\+git):\/\/(?:.*@)?([^/:]+)(?::\d*)?\/(.+)$/i;
const SCP_LIKE = /^(?:[^/]*@)?([^/:]+):(?!\/\/)\/?(.+)$/;
const HOST = /^\w[\w.-]*$/;
const REPOSITORY = /^\w[\w.-]*\/[\w.-]+$/;
const SSH_TIMEOUT_MS = 5000;

/** The repository that a remote's URL names, or null for a local path and the like. */
export async function readAddress(url: string): Promise<Address | null> {
  const [, scheme = 'ssh', name = '', path = ''] = WITH_SCHEME.exec(url) ?? readScpLike(url);
  const repository = path.replace(/(\.git)?\/*$/, '');
  if (!HOST.test(name) || !REPOSITORY.test(repository)) return null;
  const host = /ssh/i.test(scheme) && name !== 'github.com' ? await resolveAlias(name) : name;
  return { host: host.toLowerCase().replace(/^(ssh|www)\.(?=github\.com$)/, ''), repository };
}

/** `GH_REPO`, read as `gh` reads it: `[HOST/]OWNER/NAME`, or a URL. */
export async function addressInEnvironment(): Promise<Address | null> {
  const { GH_REPO, GH_HOST } = process.env;
  if (!GH_REPO) return null;
  const withHost = REPOSITORY.test(GH_REPO) ? `${GH_HOST || 'github.com'}/${GH_REPO}` : GH_REPO;
  const address = await readAddress(GH_REPO.includes(':') ? GH_REPO : `https://${withHost}`);
  if (address) return address;
  throw new UsageError(`GH_REPO is "${printable(GH_REPO)}". Set it to OWNER/NAME or HOST/OWNER/NAME.`);
}

export function isSameAddress(one: Address | null, other: Address): boolean {
  return one?.host === other.host && one.repository.toLowerCase() === other.repository.toLowerCase();
}

function readScpLike(url: string): (string | undefined)[] {
  const [all, host, path] = SCP_LIKE.exec(url) ?? [];
  return [all, 'ssh', host, path];
}

/** `ssh -G` prints the config for a name, and connects to nothing. */
async function resolveAlias(name: string): Promise<string> {
  const { output } = await runUnattended('ssh', ['-G', name], { timeoutMs: SSH_TIMEOUT_MS });
  return /^hostname (\S+)$/m.exec(output)?.[1] ?? name;
}
