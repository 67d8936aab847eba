#!/bin/bash
# test.sh hardened|plain|k3s|upgrade: boots two fresh machines, follows the runbook, and checks the cluster.
set -euo pipefail
. "$(dirname "$0")/env.sh"
if [ -z "${IN_LAB:-}" ]; then
	IN_LAB=1 exec unshare --net --mount bash "$0" "$@"
fi
. "$NODES_DIR/lab.sh"
. "$NODES_DIR/follow.sh"
. "$NODES_DIR/verify.sh"

shut_down
rm -rf "$RUN" && mkdir -p "$RUN/home" && cp "$NODES_DIR"/profiles/* "$RUN"
[ -n "${KEEP:-}" ] || trap shut_down EXIT
profile=$RUN/$1.yaml
own_ssh "$RUN/bin"
export HOME=$RUN/home SSL_CERT_FILE=$WORK/sites.crt PATH=$RUN/bin:$WORK/bin:$WORK/helm/bin:$WORK/kubectl-1.34.3/bin:$PATH
unset KUBECONFIG
kubewiz replay "$profile" -o "$RUN/out"

case $1 in
upgrade) boot 1.33.4 ;; # The prepare scripts install the packages, so that the nodes have their source.
k3s) boot 1.34.3 ;;
*) boot 1.34.3 kubeadm kubectl kubelet ;;
esac
lap booted
cd "$RUN/out"
if [ "$1" = k3s ]; then
	# A k3s that is built from its module has no manifests, so the plain target's CoreDNS stands in.
	kubewiz replay "$RUN/plain.yaml" --set cidrs.services=10.43.0.0/16 -o "$RUN/plain"
	once_it_answers() { kubectl apply -f "$RUN/plain/addons/coredns.yaml"; }
fi
follow_runbook
verify "$profile"

if [ "$1" = upgrade ]; then
	kubewiz upgrade "$profile" --to 1.34.3 --plan >"$RUN/plan.md"
	follow_plan "$RUN/plan.md"
	verify "$profile"
fi
lap passed
