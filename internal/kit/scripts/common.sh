HERE=$(cd -- "$(dirname -- "$0")" && pwd)
KIT=/etc/kubernetes/kubewiz

say() { printf 'prepare: %s\n' "$*" >&2; }
fail() {
	say "$*"
	exit 1
}
have() { command -v "$1" >/dev/null; }

check_system() { # DISTRIBUTION
	[ "$(id -u)" = 0 ] || fail "run this with sudo"
	[ -d /run/systemd/system ] || fail "this machine does not run systemd"
	grep -Eq "^ID(_LIKE)?=.*$1" /etc/os-release || fail "this script is for $1: change kit.distribution in the profile"
	have ip || fail "the ip command is missing: install iproute2"
	[[ $(hostname) =~ ^[a-z0-9][-a-z0-9.]*$ && $(hostname) != localhost* ]] ||
		fail "the host name becomes the node's name: give it one in lower case, with hostnamectl set-hostname"
}

check_cgroups() { # fail|say
	[ "$(stat -fc %T /sys/fs/cgroup)" = cgroup2fs ] ||
		"$1" "this machine has cgroup v1: boot it with systemd.unified_cgroup_hierarchy=1"
}

# On a second run the cluster itself may hold the ports.
check_ports() { # PORT...
	local port
	[ ! -e "$KIT/address" ] || return 0
	for port; do
		[ -z "$(ss -Htln "sport = :$port")" ] || fail "port $port is in use: see what holds it with ss -tlnp"
	done
}

# CoreDNS forwards to the node's name servers, and stops if it finds itself at a loopback address.
check_resolver() {
	RESOLVER=/etc/resolv.conf
	[ ! -e /run/systemd/resolve/resolv.conf ] || RESOLVER=/run/systemd/resolve/resolv.conf
	grep -q '^nameserver' "$RESOLVER" || fail "$RESOLVER names no name server"
	if grep -Eq '^nameserver[[:space:]]+(127\.|::1)' "$RESOLVER"; then
		fail "$RESOLVER names a loopback address, which pods cannot reach: name a real server there"
	fi
}

check_firewall() {
	if systemctl is-active --quiet firewalld || { have ufw && [[ $(ufw status) = "Status: active"* ]]; }; then
		say "a firewall is on, and is left as it is: let it pass all traffic between the nodes and from pods"
	fi
}

# route_word prints the word after src or dev in the default route. It asks the kernel, and sends nothing.
route_word() { # 4|6 src|dev
	local outside=203.0.113.1
	[ "$1" = 4 ] || outside=2001:db8:ffff::1
	ip -o "-$1" route get "$outside" 2>/dev/null | sed -n "s/.* $2 \([^ ]*\).*/\1/p" || true
}

# A later run keeps the addresses, since by then the node may hold a virtual one too.
find_addresses() { # 4|6...
	local family address
	ADDRESSES=${NODE_IP:-$(cat "$KIT/address" 2>/dev/null || true)}
	if [ -z "$ADDRESSES" ]; then
		for family; do
			address=$(route_word "$family" src)
			[[ -n $address && $address != fe80:* ]] || fail "no IPv$family address has a default route: give the node's addresses in NODE_IP"
			ADDRESSES+=${ADDRESSES:+,}$address
		done
	fi
	[[ $ADDRESSES =~ ^[0-9a-fA-F.:,]+$ ]] || fail "NODE_IP takes an address, or two with a comma between them"
}

# A node that forwards IPv6 ignores its router's advertisements, and so loses its default route, unless it is told not to.
keep_router() {
	local device
	device=$(route_word 6 dev)
	if [ -n "$device" ] && [ "$(cat "/proc/sys/net/ipv6/conf/$device/accept_ra")" = 1 ]; then
		echo "net/ipv6/conf/$device/accept_ra = 2" >/etc/sysctl.d/89-kubewiz-router.conf
		sysctl -q -p /etc/sysctl.d/89-kubewiz-router.conf
	fi
}

place() { # MODE SOURCE TARGET
	if cmp -s -- "$HERE/$2" "$3"; then
		chown root:root -- "$3"
		chmod "$1" -- "$3"
	else
		install -D -o root -g root -m "$1" -- "$HERE/$2" "$3"
		say "wrote $3"
	fi
}

load_kernel_settings() { # MODULES SYSCTLS
	sed '/^#/d' "$1" | xargs modprobe -a
	sysctl -q -p "$2"
}

turn_swap_off() {
	swapoff -a
	[ ! -f /etc/fstab ] || sed -i -E 's/^([^#[:space:]]+[[:space:]]+[^[:space:]]+[[:space:]]+swap[[:space:]])/# \1/' /etc/fstab
	# systemd also finds swap that no file lists.
	systemctl mask --quiet swap.target
}

finish() {
	mkdir -p "$KIT"
	echo "$ADDRESSES" >"$KIT/address"
	say "$(hostname) is ready, at $ADDRESSES"
}
