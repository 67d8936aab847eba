KUBELET_DEFAULTS=/etc/default/kubelet

apt_get() { DEBIAN_FRONTEND=noninteractive apt-get -q -y -o DPkg::Lock::Timeout=600 -o Dpkg::Options::=--force-confold "$@"; }

add_source() { # NAME KEY LINE
	have curl || { apt_get update && apt_get install ca-certificates curl; }
	mkdir -p /etc/apt/keyrings
	curl -fsSL --retry 3 -o "/etc/apt/keyrings/$1.asc" "$2"
	echo "deb [signed-by=/etc/apt/keyrings/$1.asc] $3" >"/etc/apt/sources.list.d/$1.list"
	apt_get update
}

# The distribution's own containerd is used where it is new enough.
install_containerd() {
	local offered url
	apt_get update
	offered=$(LC_ALL=C apt-cache policy containerd | sed -n 's/ *Candidate: \([0-9]\)/\1/p')
	if dpkg --compare-versions "${offered:-0}" ge 1.7; then
		apt_get install containerd
		return
	fi
	url=$(source_of download.docker.com)/linux/$(sed -n 's/^ID=//p' /etc/os-release)
	add_source docker "$url/gpg" "$url $(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release) stable"
	apt_get install containerd.io
}

# Each is held, since a Kubernetes upgrade has an order of its own.
install_package() { # NAME VERSION SOURCE
	local url
	url=$(source_of pkgs.k8s.io)/core:/stable:/v${2%.*}/deb
	add_source "$3" "$url/Release.key" "$url/ /"
	apt_get install --allow-downgrades --allow-change-held-packages "$1=$2-*"
	apt-mark hold "$1"
}

install_tool() { have "$1" || { apt_get update && apt_get install "$1"; }; }

# Debian's own package keeps the basic CNI plugins in another folder than network plugins expect.
adapt_system() {
	if [ ! -e /opt/cni/bin/loopback ] && [ -e /usr/lib/cni/loopback ]; then
		install -D -t /opt/cni/bin /usr/lib/cni/*
	fi
}
