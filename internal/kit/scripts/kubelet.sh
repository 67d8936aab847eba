source_of() { echo "${PACKAGE_SOURCE//HOST/$1}"; }

containerd_fits() { have containerd && [[ $(containerd --version) =~ \ v?(1\.7|[2-9]\.[0-9]+)\. ]]; }

need_containerd() {
	containerd_fits || install_containerd
	containerd_fits || fail "$(command -v containerd) is older than 1.7: remove it, and run this again"
}

version_of() { # PROGRAM
	case $1 in
	kubelet) kubelet --version ;;
	kubeadm) kubeadm version -o short ;;
	*) "$1" version --client -o yaml | grep gitVersion ;;
	esac | grep -Eo 'v1\.[0-9]+\.[0-9]+' | sed -n '1s/v//p'
}

need_package() { # NAME VERSION SOURCE
	if have "$1"; then
		[ "$(version_of "$1")" != "$2" ] || return 0
		[ ! -e /var/lib/kubelet/pki/kubelet-client-current.pem ] || fail "this node is in a cluster, and its $1 is not $2: upgrade it instead"
	fi
	install_package "$@"
}

keep_first_config() {
	[ ! -f /etc/containerd/config.toml ] || [ -e /etc/containerd/config.toml.orig ] || cp -p /etc/containerd/config.toml /etc/containerd/config.toml.orig
}

# containerd is restarted only if its file has changed since this script last did so.
start_containerd() {
	systemctl daemon-reload
	systemctl enable --quiet --now containerd
	if ! cmp -s /etc/containerd/config.toml "$KIT/containerd.loaded"; then
		systemctl restart containerd
		install -D -m 644 /etc/containerd/config.toml "$KIT/containerd.loaded"
	fi
}

# With one family the kubelet finds its own address. Flags that someone else put in the file stay.
set_node_ip() {
	[[ $ADDRESSES = *,* || -n ${NODE_IP:-} ]] || return 0
	local flags
	flags=$(sed -n 's/^KUBELET_EXTRA_ARGS=//p' "$KUBELET_DEFAULTS" 2>/dev/null | sed -E "s/^[\"']|[\"']\$//g; s/ *--node-ip=[^ ]*//" || true)
	[ ! -f "$KUBELET_DEFAULTS" ] || sed -i '/^KUBELET_EXTRA_ARGS=/d' "$KUBELET_DEFAULTS"
	echo "KUBELET_EXTRA_ARGS=\"${flags:+$flags }--node-ip=$ADDRESSES\"" >>"$KUBELET_DEFAULTS"
}
