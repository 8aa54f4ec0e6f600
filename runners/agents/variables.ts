/** What any agent may need to reach the network, its settings and its keyring, or to stay quiet. */
export const COMMON_VARIABLES = [
  ...['HTTP_PROXY', 'HTTPS_PROXY', 'ALL_PROXY', 'NO_PROXY'].flatMap((name) => [name, name.toLowerCase()]),
  ...['NODE_EXTRA_CA_CERTS', 'NODE_USE_SYSTEM_CA', 'SSL_CERT_FILE', 'SSL_CERT_DIR'],
  ...['XDG_*', 'DBUS_SESSION_BUS_ADDRESS'],
  ...['DO_NOT_TRACK', 'DISABLE_*'],
  // Without these, Cargo's config would have all worktrees build in one folder.
  ...['CARGO_TARGET_DIR', 'CARGO_BUILD_BUILD_DIR'],
];

/** Those of `env` that `names` lists. `NAME_*` stands for a prefix. */
export function pickVariables<Value>(env: Record<string, Value>, names: string[]): Record<string, Value> {
  const isNamed = (variable: string): boolean =>
    names.some((name) => (name.endsWith('*') ? variable.startsWith(name.slice(0, -1)) : variable === name));
  return Object.fromEntries(Object.entries(env).filter(([variable]) => isNamed(variable)));
}
