#!/usr/bin/env bash
# Tests the real agent programs against a mock model. They get no key, no settings and no network
# of this machine's. Arguments go to vitest.
set -euo pipefail

PACKAGES=(
  @anthropic-ai/claude-code@2.1.358
  @openai/codex@0.177.3
  @google/gemini-cli@0.72.0
  opencode-ai@1.19.5
  @moonshot-ai/kimi-code@2.1.0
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
  give_kimi_its_node
  echo "${PACKAGES[*]}" >"$agents/installed"
}

# Kimi Code needs Node 22.19. Enbanc and the other agents stay on the Node that runs the tests.
give_kimi_its_node() {
  node -e 'process.exit(Number(process.versions.node.localeCompare("22.19", "en", {numeric: true}) < 0))' && return
  if [[ ! -x $agents/node22/bin/node ]]; then
    if ! command -v micromamba >/dev/null; then
      echo "Kimi Code needs Node 22.19 or later. Run these tests on that, or install micromamba, which will fetch it." >&2
      exit 1
    fi
    micromamba create --yes --quiet --prefix "$agents/node22" --channel conda-forge 'nodejs>=22.19,<23'
  fi
  local kimi=$agents/node_modules/.bin/kimi
  rm "$kimi"
  printf '#!/usr/bin/env bash\nexec %q %q "$@"\n' \
    "$agents/node22/bin/node" "$agents/node_modules/@moonshot-ai/kimi-code/dist/main.mjs" >"$kimi"
  chmod +x "$kimi"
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
