#!/bin/bash
# sites.sh VERSION...: makes what the bridge serves: the images and packages of each version, and those that all share.
set -euo pipefail
. "$(dirname "$0")/env.sh"
images=$WORK/sites/images root=$WORK/root
mkdir -p "$images"
tmp=$(mktemp -d "$WORK/tmp.XXXX")
trap 'rm -rf "$tmp"' EXIT

blob() { # Stores standard input, and prints its digest and size.
	local digest
	digest=sha256:$(tee "$tmp/blob" | sha256sum | cut -c-64)
	mv "$tmp/blob" "$images/$digest"
	echo "$digest" "$(stat -c %s "$images/$digest")"
}
layer() { tar -C "$1" -ch --owner=0 --group=0 --mode=755 --transform "s,^,$2/," "${@:3}" | blob; } # FROM TO FILE...
image() { # NAME ENTRYPOINT LAYER...
	local ids='' layers='' layer config type=application/vnd.oci.image
	for layer in "${@:3}"; do
		ids+=",\"${layer% *}\""
		layers+=",{\"mediaType\":\"$type.layer.v1.tar\",\"digest\":\"${layer% *}\",\"size\":${layer#* }}"
	done
	config=$(blob <<<"{\"architecture\":\"amd64\",\"os\":\"linux\",\"rootfs\":{\"type\":\"layers\",\"diff_ids\":[${ids#,}]},
		\"config\":{\"Entrypoint\":[$2],\"Env\":[\"PATH=/usr/local/bin:/usr/sbin:/bin\"]}}")
	tee "$images/$1" <<<"{\"schemaVersion\":2,\"mediaType\":\"$type.manifest.v1+json\",\"layers\":[${layers#,}],
		\"config\":{\"mediaType\":\"$type.config.v1+json\",\"digest\":\"${config% *}\",\"size\":${config#* }}}" | blob >/dev/null
}

# One base layer: busybox, and the programs that kube-proxy calls, with their libraries.
mkdir -p "$tmp"/base/{bin,tmp}
cp "$root/usr/bin/busybox" "$tmp/base/bin"
for name in $("$root/usr/bin/busybox" --list | grep -vx busybox); do ln -s busybox "$tmp/base/bin/$name"; done
mapfile -t files < <(chroot "$root" bash -c 'ls /usr/sbin/xtables-nft-multi /usr/sbin/nft /usr/sbin/conntrack /usr/lib/*/xtables/* /usr/lib/*/lib{pthread.so.0,resolv.so.2,dl.so.2}')
mapfile -t libraries < <(chroot "$root" ldd "${files[@]}" | grep -oP '/\S+(?= \(0x)' | sort -u)
chroot "$root" tar -ch --hard-dereference "${files[@]}" "${libraries[@]}" 2>/dev/null | tar -C "$tmp/base" -x
for name in ip{,6}tables{,-save,-restore}; do ln -s xtables-nft-multi "$tmp/base/usr/sbin/$name"; done
base=$(tar -C "$tmp/base" -c . | blob)

image busybox '' "$base"
for name in pause mirrored-pause; do image $name '"sleep","infinity"' "$base"; done
for name in coredns mirrored-coredns-coredns; do image $name '"coredns"' "$base" "$(layer "$WORK/bin" usr/local/bin coredns)"; done
image flannel '' "$base" "$(layer "$WORK/bin" opt/bin flanneld)" "$(layer "$NODES_DIR/standins" opt/bin install-conf)"
image flannel-cni-plugin '' "$base" "$(layer "$NODES_DIR/standins" . flannel)"
image kube-vip '"kube-vip"' "$base" "$(layer "$NODES_DIR/standins" usr/local/bin kube-vip)" "$(layer "$WORK/bin" usr/local/bin nodes)"

package() { # FOLDER NAME VERSION PROGRAM [UNIT]
	rm -rf "$tmp/package"
	install -D "$4" "$tmp/package/usr/bin/$2"
	[ -z "${5:-}" ] || install -D -m 644 "$NODES_DIR/standins/${5##*/}" "$tmp/package/usr/lib/systemd/system/$5"
	mkdir "$tmp/package/DEBIAN"
	printf 'Package: %s\nVersion: %s-1.1\nArchitecture: amd64\nMaintainer: none\nDescription: %s\n' "$2" "$3" "$2" >"$tmp/package/DEBIAN/control"
	dpkg-deb -Znone --root-owner-group --build "$tmp/package" "$1/$2.deb" >/dev/null
}
export GNUPGHOME=$WORK/gnupg
[ -d "$GNUPGHOME" ] || { mkdir -m 700 "$GNUPGHOME" && gpg -q --batch --passphrase '' --quick-generate-key packages ed25519 sign never; }

for version; do
	bin=$("$WORK/bin/nodes" programs "$version")
	for name in kube-{apiserver,controller-manager,scheduler,proxy}; do image "$name:v$version" '' "$base" "$(layer "$bin" usr/local/bin "$name")"; done
	etcd=$("$bin/kubeadm" config images list --kubernetes-version "v$version" | grep -o 'etcd:.*')
	image "$etcd" '"etcd"' "$base" "$(layer "$("$WORK/bin/nodes" etcd "$version")" usr/local/bin etcd)" "$(layer "$bin/../../etcd/bin" usr/local/bin etcdctl)"

	folder=$WORK/sites/pkgs.k8s.io/core:/stable:/v${version%.*}/deb
	mkdir -p "$folder"
	package "$folder" kubelet "$version" "$bin/kubelet" kubelet.service
	package "$folder" kubeadm "$version" "$bin/kubeadm" kubelet.service.d/10-kubeadm.conf
	package "$folder" kubectl "$version" "$WORK/kubectl-$version/bin/kubectl"
	(cd "$folder" && apt-ftparchive packages . >Packages && apt-ftparchive release . | gpg --clearsign >InRelease && gpg --export --armor >Release.key)
done

mkdir -p "$WORK/sites/flannel-io.github.io/flannel"
cp "${FLANNEL_CHART:?the archive of the Helm chart of Flannel}" "$WORK/sites/flannel-io.github.io/flannel/"
"$WORK/helm/bin/helm" repo index "$WORK/sites/flannel-io.github.io/flannel"

mkdir -p "$WORK/sites/get.k3s.io"
cp "$NODES_DIR/standins/get-k3s" "$WORK/sites/get.k3s.io/index.html"
cp "$NODES_DIR/standins/flannel" "$WORK/sites/get.k3s.io/"
ln -sf "$("$WORK/bin/nodes" k3s)" "$WORK/sites/get.k3s.io/k3s"
