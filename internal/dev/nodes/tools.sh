#!/bin/bash
# Builds CoreDNS and Flannel into $WORK/bin, and installs Helm and kubectl. What is there already stays.
set -euo pipefail
. "$(dirname "$0")/env.sh"
export CGO_ENABLED=0
mkdir -p "$WORK/bin"

if [ ! -x "$WORK/bin/coredns" ]; then
	rm -rf "$WORK/src" && mkdir "$WORK/src" && cd "$WORK/src"
	cp "$NODES_DIR/tools/coredns.go" .
	go mod init coredns
	go get github.com/coredns/coredns@v1.12.1
	go build -mod=mod -ldflags='-s -w' -o "$WORK/bin/coredns" coredns.go
fi

# Two of Flannel's backends are left out: UDP needs cgo, and Tencent's cloud a client that the module proxy lacks.
if [ ! -x "$WORK/bin/flanneld" ]; then
	cd "$WORK" && rm -rf src
	cp -r --no-preserve=mode "$(go mod download -json github.com/flannel-io/flannel@v0.28.9 | jq -r .Dir)" src
	sed -i -E '/backend.(tencentvpc|udp)/d' src/main.go
	go -C src build -ldflags='-s -w' -o "$WORK/bin/flanneld" .
fi

[ -d "$WORK/helm" ] || micromamba create --yes --quiet --prefix "$WORK/helm" --channel conda-forge kubernetes-helm
for version; do
	[ -d "$WORK/kubectl-$version" ] || micromamba create --yes --quiet --prefix "$WORK/kubectl-$version" --channel conda-forge "kubernetes-client=$version"
done
