import type { TurnSetup } from '../adapter.ts';
import { foldersUpFrom } from '../settings-files.ts';
import { readCodexConfig } from './config.ts';

/** Keeps the project's settings from a judge, and every tool but its shell from a role that only reads. */
export function isolationSettings({ grant, isJudge, cwd, env }: TurnSetup): string[] {
  const folders = foldersUpFrom(cwd);
  // A folder that is not trusted gives Codex no config, hooks, rules or AGENTS.md.
  const settings = isJudge
    ? [`projects=${table(folders.map((folder) => [folder, '{trust_level="untrusted"}']))}`]
    : [];
  if (grant === 'read') {
    // Tables merge, so each server is switched off by name. One that Codex did not load must still be valid.
    const servers = Object.entries(readCodexConfig(env, isJudge ? [] : folders.toReversed()).mcp_servers);
    const off = (url?: string): string =>
      `{enabled=false,${url ? 'url="http://localhost"' : 'command="true"'}}`;
    settings.push(
      `mcp_servers=${table(servers.map(([name, { url }]) => [name, off(url)]))}`,
      ...['features.apps=false', 'features.plugins=false', 'web_search="disabled"'],
    );
  }
  return settings.flatMap((setting) => ['-c', setting]);
}

function table(entries: [key: string, toml: string][]): string {
  return `{${entries.map(([key, toml]) => `${JSON.stringify(key)}=${toml}`).join(',')}}`;
}
