# shellcheck shell=bash
# Sourced by the CI steps that run SAM, after .ci/env.

use_python aws

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# SAM looks for a newer release of itself unless its settings say that it has just done so.
export __SAM_CLI_APP_DIR=$scratch
echo "{\"lastVersionCheck\": $(date +%s)}" >"$scratch/metadata.json"
