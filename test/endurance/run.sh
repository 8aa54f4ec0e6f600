#!/usr/bin/env bash
# Runs the endurance tests where they can mount small disks of their own, which nothing else sees. Arguments go to vitest.
set -euo pipefail
cd "$(dirname "$0")/../.."

flags=(--mount)
unshare "${flags[@]}" true 2>/dev/null || flags=(--user --map-root-user --mount)
ENBANC_OWN_MOUNTS=1 exec unshare "${flags[@]}" node node_modules/vitest/vitest.mjs run --project endurance "$@"
