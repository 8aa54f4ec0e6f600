#!/usr/bin/env bash
# Tests the real agent programs against a mock model. They get no key, no settings and no network
# of this machine's. Arguments go to vitest.
set -euo pipefail

PACKAGES=(
  @anthropic-ai/claude-code@2.1.358
  @openai/codex@0.177.3
  @google/gemini-cli@0.72.0
  opencode-ai@1.19.5
)

cd "$(dirname "$0")/../.."
agents=$PWD/.agents-under-test

main() {
  choose_isolation
  install_agents

  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
  mkdir "$scratch/home" "$scratch/tmp" "$scratch/bin"
  # Node's own folder may hold globally installed agents, so only links from it are on the PATH.
  ln -s "$(node -p process.execPath)" "$(command -v npm)" "$scratch/bin"

  isolated env -i \
    HOME="$scratch/home" \
    TMPDIR="$scratch/tmp" \
    PATH="$agents/node_modules/.bin:$scratch/bin:/usr/bin:/bin" \
    LANG=C.UTF-8 \
    node node_modules/vitest/vitest.mjs run --project agents "$@"
}

install_agents() {
  [[ -f $agents/installed && $(<"$agents/installed") == "${PACKAGES[*]}" ]] && return
  mkdir -p "$agents"
  # Claude Code and OpenCode link their binaries in an install script.
  echo '{"private": true, "allowScripts": {"@anthropic-ai/claude-code": true, "opencode-ai": true}}' \
    >"$agents/package.json"
  npm install --prefix "$agents" --no-audit --no-fund --save-exact "${PACKAGES[@]}"
  echo "${PACKAGES[*]}" >"$agents/installed"
}

# Root can make a network namespace. Anyone else, or a root without that right, needs a user
# namespace around it, and takes their own user id back once loopback is up.
choose_isolation() {
  unshare_flags=(--net)
  as_self=()
  isolated true 2>/dev/null && return
  unshare_flags=(--user --map-root-user --net)
  ((EUID == 0)) || as_self=(unshare --user --map-user="$(id -u)" --map-group="$(id -g)")
  isolated true && return
  echo "The agent tests run only in a network namespace, and none could be made." >&2
  echo "They need Linux, unshare (util-linux 2.35 or later), ip (iproute2), and root or user namespaces." >&2
  exit 1
}

isolated() {
  unshare "${unshare_flags[@]}" \
    sh -c 'PATH=$PATH:/usr/sbin:/sbin ip link set lo up && exec "$@"' sh "${as_self[@]}" "$@"
}

main "$@"
