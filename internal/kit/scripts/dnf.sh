KUBELET_DEFAULTS=/etc/sysconfig/kubelet

add_source() { # NAME URL KEY [EXCLUDED]
	printf '%s\n' "[$1]" "name=$1" "baseurl=$2" gpgcheck=1 "gpgkey=$3" "exclude=${4:-}" >"/etc/yum.repos.d/$1.repo"
}

install_containerd() {
	local url
	url=$(source_of download.docker.com)/linux/rhel
	add_source docker-ce "$url/\$releasever/\$basearch/stable" "$url/gpg"
	dnf -y install containerd.io
}

# Each is excluded from updates, since a Kubernetes upgrade has an order of its own.
install_package() { # NAME VERSION SOURCE
	local url
	url=$(source_of pkgs.k8s.io)/core:/stable:/v${2%.*}/rpm
	add_source "$3" "$url/" "$url/repodata/repomd.xml.key" "kubelet kubeadm kubectl"
	dnf -y install --setopt=disable_excludes='*' "$1-$2"
}

install_tool() { have "$1" || dnf -y install "$1"; }

# Network plugins and the control plane's pods use the host's files, which the stock policy forbids.
adapt_system() {
	if have getenforce && [ "$(getenforce)" = Enforcing ]; then
		say "setting SELinux to permissive"
		setenforce 0
		sed -i 's/^SELINUX=enforcing$/SELINUX=permissive/' /etc/selinux/config
	fi
}
