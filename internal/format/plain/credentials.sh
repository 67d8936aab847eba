
umask 077
CERTS=$ROOT/etc/kubernetes/certs
KIT=$ROOT/etc/kubernetes/kubewiz

new_key() { # FILE
	mkdir -p "$(dirname "$1")"
	openssl ecparam -name prime256v1 -genkey -noout -out "$1"
}

sign() { # FILE SUBJECT DAYS EXTENSIONS OPTION...
	local file=$1 subject=$2 days=$3 extensions=$4
	shift 4
	new_key "$file.key"
	openssl req -new -key "$file.key" -subj "$subject" |
		openssl x509 -req -sha256 -days "$days" -set_serial "0x$(openssl rand -hex 16)" -extfile <(echo "$extensions") -out "$file.crt" "$@"
	chmod 644 "$file.crt"
}

# An authority is never replaced, since every certificate depends on it.
authority() { # NAME SUBJECT
	[ -e "$CERTS/$1.key" ] || sign "$CERTS/$1" "$2" 3650 \
		$'basicConstraints=critical,CA:TRUE\nkeyUsage=critical,keyCertSign,digitalSignature\nsubjectKeyIdentifier=hash' -signkey "$CERTS/$1.key"
}

certificate() { # FILE AUTHORITY SUBJECT USES [NAMES]
	sign "$1" "$3" 365 "$(printf '%s\n' keyUsage=critical,digitalSignature authorityKeyIdentifier=keyid "extendedKeyUsage=$4" "${5:+subjectAltName=$5}")" \
		-CA "$CERTS/$2.crt" -CAkey "$CERTS/$2.key"
}

kubeconfig() { # FILE SERVER USER
	mkdir -p "$(dirname "$1")"
	cat >"$1" <<-END
		apiVersion: v1
		kind: Config
		clusters: [{name: cluster, cluster: {server: "$2", certificate-authority-data: $(base64 -w0 "$CERTS/ca.crt")}}]
		users: [{name: user, user: {$3}}]
		contexts: [{name: "$CLUSTER", context: {cluster: cluster, user: user}}]
		current-context: "$CLUSTER"
	END
}

client_kubeconfig() { # FILE SERVER SUBJECT
	certificate "$WORK/client" ca "$3" clientAuth
	kubeconfig "$1" "$2" "client-certificate-data: $(base64 -w0 "$WORK/client.crt"), client-key-data: $(base64 -w0 "$WORK/client.key")"
}

# The kubelet renews its certificate by itself, and moves the link to the new one.
kubelet_kubeconfig() { # TOP SERVER NODE
	local current=/var/lib/kubelet/pki/kubelet-client-current.pem
	certificate "$WORK/client" ca "/O=system:nodes/CN=system:node:$3" clientAuth
	mkdir -p "$1${current%/*}"
	cat "$WORK/client.crt" "$WORK/client.key" >"$1${current%/*}/kubelet-client-first.pem"
	ln -sfn kubelet-client-first.pem "$1$current"
	kubeconfig "$1/var/lib/kubelet/kubeconfig" "$2" "client-certificate: $current, client-key: $current"
}

token_kubeconfig() { # FILE SERVER
	local id secret
	id=$(openssl rand -hex 3)
	secret=$(openssl rand -hex 8)
	kubectl --kubeconfig "$ROOT/etc/kubernetes/admin.conf" create -f - >&2 <<-END
		{"apiVersion": "v1", "kind": "Secret", "type": "bootstrap.kubernetes.io/token",
		 "metadata": {"name": "bootstrap-token-$id", "namespace": "kube-system"},
		 "stringData": {"token-id": "$id", "token-secret": "$secret", "usage-bootstrap-authentication": "true",
		  "expiration": "$(date -u -d '+1 day' +%Y-%m-%dT%H:%M:%SZ)"}}
	END
	kubeconfig "$1" "$2" "token: $id.$secret"
}

in_url() { if [[ $1 = *:* ]]; then echo "[$1]"; else echo "$1"; fi; }

authorities() {
	authority ca /CN=kubernetes
	authority front-proxy-ca /CN=front-proxy-ca
	[ "$ETCD" = none ] || authority etcd/ca /CN=etcd-ca
	[ -e "$CERTS/sa.key" ] || new_key "$CERTS/sa.key"
	openssl pkey -in "$CERTS/sa.key" -pubout -out "$CERTS/sa.pub"
}

# Each line of the list is a control-plane node's name and addresses. All members found the cluster together.
etcd_member() { # LIST
	local name addresses members=
	while read -r name addresses; do
		members+=${members:+,}$name=$ETCD://$(in_url "${addresses%,*}"):2380
	done <"$1"
	certificate "$CERTS/etcd/member" etcd/ca "/CN=$NODE" serverAuth,clientAuth "$OWN_NAMES"
	certificate "$CERTS/apiserver-etcd-client" etcd/ca /CN=kube-apiserver-etcd-client clientAuth
	mkdir -p "$ROOT$MANIFESTS"
	sed "s|@NODE@|$NODE|g; s|@ADDRESS@|$(in_url "${ADDRESSES%,*}")|g; s|@MEMBERS@|$members|g" "$KIT/etcd.yaml.template" >"$ROOT$MANIFESTS/etcd.yaml"
}

control_plane() { # LIST
	[ "$ETCD" = none ] || etcd_member "$1"
	certificate "$CERTS/apiserver" ca /CN=kube-apiserver serverAuth "$OWN_NAMES,$API_NAMES"
	certificate "$CERTS/apiserver-kubelet-client" ca /CN=kube-apiserver-kubelet-client clientAuth
	certificate "$CERTS/front-proxy-client" front-proxy-ca /CN=front-proxy-client clientAuth
	client_kubeconfig "$ROOT/etc/kubernetes/admin.conf" "${ENDPOINT:-$OWN_API}" /O=system:masters/CN=kubernetes-admin
	for name in kube-controller-manager kube-scheduler kube-proxy; do
		client_kubeconfig "$ROOT/var/lib/$name/kubeconfig" "$OWN_API" "/CN=system:$name"
	done
	kubelet_kubeconfig "$ROOT" "$OWN_API" "$NODE"
}

# worker writes one node's files to standard output, as an archive.
worker() { # NODE
	local top=$WORK/node server=${ENDPOINT:-$OWN_API}
	install -D -m 644 "$CERTS/ca.crt" "$top/etc/kubernetes/certs/ca.crt"
	client_kubeconfig "$top/var/lib/kube-proxy/kubeconfig" "$server" /CN=system:kube-proxy
	if "$TOKENS"; then
		token_kubeconfig "$top/var/lib/kubelet/bootstrap-kubeconfig" "$server"
	else
		kubelet_kubeconfig "$top" "$server" "$1"
	fi
	(cd "$top" && find . ! -type d | tar -cf - -T -)
}

WORK=$(mktemp -d)
trap 'rm -rf "$WORK"' EXIT
NODE=$(hostname)
ADDRESSES=$(cat "$KIT/address")
OWN_NAMES=DNS:$NODE,DNS:localhost,IP:127.0.0.1,IP:::1,IP:${ADDRESSES//,/,IP:}
OWN_API=https://$(in_url "${ADDRESSES%,*}"):$PORT

case ${1:-}/$# in
authorities/1) authorities ;;
control-plane/2) control_plane "$2" ;;
worker/2) worker "$2" ;;
*)
	echo "usage: $0 authorities | control-plane LIST | worker NODE" >&2
	exit 2
	;;
esac
