#!/bin/bash
# Builds what test.sh needs into $WORK. A second run builds only kubewiz again.
set -euo pipefail
. "$(dirname "$0")/env.sh"
versions=(1.33.4 1.34.3)
mkdir -p "$WORK/bin"
CGO_ENABLED=0 go -C "$NODES_DIR" build -o "$WORK/bin/" . ../../..
[ -f "$WORK/disk.raw" ] || "$NODES_DIR/rootfs.sh"
"$NODES_DIR/tools.sh" "${versions[@]}"
[ -f "$WORK/sites/flannel-io.github.io/flannel/index.yaml" ] || "$NODES_DIR/sites.sh" "${versions[@]}"
