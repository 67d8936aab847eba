#!/bin/bash
# Makes the guests' disk, kernel and initrd. They have containerd's package, and no configuration for it or for Kubernetes.
set -euo pipefail
. "$(dirname "$0")/env.sh"
mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
root=$WORK/root
[ -f "$WORK/key" ] || ssh-keygen -q -t ed25519 -N '' -C '' -f "$WORK/key"
[ -d "$root" ] || unshare -m mmdebstrap --variant=minbase --aptopt='Acquire::Check-Valid-Until "false"' \
	--include=linux-image-cloud-amd64,systemd-sysv,udev,dbus,kmod,procps,openssh-server,sudo,curl,jq,ca-certificates \
	--include=containerd,runc,containernetworking-plugins,iproute2,iptables,nftables,conntrack,ethtool,socat,busybox-static \
	--customize-hook='chroot "$1" useradd -m -s /bin/bash user' "$SUITE" "$root" "$mirror"
cp -r "$NODES_DIR/guest/." "$root"
chroot "$root" systemctl enable address
chroot "$root" systemctl mask apt-daily.timer apt-daily-upgrade.timer
install -D -m 644 "$WORK/key.pub" "$root/home/user/.ssh/authorized_keys"

# The guests trust the one certificate that the bridge shows for every site.
openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 365 -subj /CN=sites \
	-addext "subjectAltName=DNS:${SITES// /,DNS:}" -keyout "$WORK/sites.key" -out "$WORK/sites.crt" 2>/dev/null
cp "$WORK/sites.crt" "$root/usr/local/share/ca-certificates/sites.crt"
chroot "$root" update-ca-certificates --fresh >/dev/null

rm -f "$root"/etc/{hostname,resolv.conf,apt/sources.list} "$root"/etc/apt/sources.list.d/* "$root/var/lib/dbus/machine-id" "$WORK/disk.raw"
echo "nameserver $NET4.1" >"$root/etc/resolv.conf"
: >"$root/etc/machine-id"
cp "$root"/boot/vmlinuz-* "$WORK/vmlinuz"
cp "$root"/boot/initrd.img-* "$WORK/initrd"
mke2fs -q -t ext4 -d "$root" "$WORK/disk.raw" 12G
