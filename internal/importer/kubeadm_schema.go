package importer

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/defaults/catalog"
	"github.com/kubewiz/kubewiz/internal/yaml/document"
)

const (
	// codeKubeadmAPI: This version of kubeadm refuses a document's apiVersion, or is about to.
	codeKubeadmAPI defaults.Code = "kubeadm-api"
	// codeKubeadmField: A kubeadm document has a field that kubeadm does not know and ignores.
	codeKubeadmField defaults.Code = "kubeadm-field"
	// codeKubeadmGate: This version of kubeadm does not have one of the gates under ClusterConfiguration.featureGates.
	codeKubeadmGate defaults.Code = "kubeadm-gate"
)

// kubeadmAPIs gives the minors whose kubeadm reads each API version.
var kubeadmAPIs = map[string]catalog.Span{
	"v1beta1": {Added: 13, Removed: 22},
	"v1beta2": {Added: 15, Removed: 27},
	"v1beta3": {Added: 22, Removed: 37},
	"v1beta4": {Added: 31},
}

// KubeadmAPI is the newest of kubeadm's API versions that a minor reads, without its group.
func KubeadmAPI(minor int) string {
	newest := "v1beta2"
	for name, span := range kubeadmAPIs {
		if span.Added <= minor {
			newest = max(newest, name)
		}
	}
	return newest
}

// KubeadmGates gives the minors that have each of kubeadm's own gates.
var KubeadmGates = map[string]catalog.Span{
	"IPv6DualStack":                    {Added: 16, Removed: 24},
	"PublicKeysECDSA":                  {Added: 18, Removed: 37},
	"RootlessControlPlane":             {Added: 22},
	"UnversionedKubeletConfigMap":      {Added: 23, Removed: 26},
	"EtcdLearnerMode":                  {Added: 27, Removed: 33},
	"UpgradeAddonsBeforeControlPlane":  {Added: 28, Removed: 31},
	"WaitForAllControlPlaneComponents": {Added: 30, Removed: 35},
	"ControlPlaneKubeletLocalMode":     {Added: 31, Removed: 36},
	"NodeLocalCRISocket":               {Added: 32, Removed: 37},
}

// kubeadmFields lists the keys of each of kubeadm's types. After a key comes its type, if that has
// keys of its own, a form to keep to, or is easily mistyped,
// and after + or - the v1beta version that brought or dropped it.
var kubeadmFields = map[string]string{
	string(clusterConfig): `apiVersion kind metadata etcd:etcd proxy:proxy+4 networking:networking kubernetesVersion:string controlPlaneEndpoint
		apiServer:apiServer controllerManager:component scheduler:component dns:dns certificatesDir:path imageRepository featureGates:bools
		clusterName useHyperKubeImage-3 encryptionAlgorithm:algorithm+4 certificateValidityPeriod:duration+4 caCertificateValidityPeriod:duration+4`,
	string(initConfig): `apiVersion kind metadata bootstrapTokens:newToken dryRun+4 nodeRegistration:node localAPIEndpoint:endpoint certificateKey:key
		skipPhases:strings+3 patches:patches+3 timeouts:timeouts+4`,
	string(joinConfig): `apiVersion kind metadata dryRun+4 nodeRegistration:node caCertPath:path discovery:discovery controlPlane:joiner
		skipPhases:strings+3 patches:patches+3 timeouts:timeouts+4`,
	"apiServer":  "extraArgs:args extraVolumes:volume extraEnvs+4 certSANs:hosts timeoutForControlPlane:duration-4",
	"component":  "extraArgs:args extraVolumes:volume extraEnvs+4",
	"volume":     "name:label hostPath mountPath readOnly:bool pathType:pathType",
	"etcd":       "local:localEtcd external:otherEtcd",
	"localEtcd":  "imageRepository imageTag:string dataDir:path extraArgs:args extraEnvs+4 serverCertSANs:hosts peerCertSANs:hosts",
	"otherEtcd":  "endpoints:strings httpEndpoints+4 caFile:path certFile:path keyFile:path",
	"proxy":      "disabled",
	"networking": "serviceSubnet podSubnet dnsDomain",
	"dns":        "imageRepository imageTag:string type-3 disabled+4",
	"node":       "name:nodeName criSocket taints:taint kubeletExtraArgs:args ignorePreflightErrors:strings imagePullPolicy:pullPolicy+3 imagePullSerial+4",
	"taint":      "key value:string effect timeAdded",
	"endpoint":   "advertiseAddress bindPort:int",
	"patches":    "directory",
	"timeouts": `controlPlaneComponentHealthCheck:duration kubeletHealthCheck:duration kubernetesAPICall:duration etcdAPICall:duration
		tlsBootstrap:duration discovery:duration upgradeManifests:duration`,
	"discovery": "bootstrapToken:joinToken file tlsBootstrapToken:token timeout:duration-4",
	"newToken":  "token:token description ttl:duration expires usages:strings groups:strings",
	"joinToken": "token:token apiServerEndpoint:hostPort caCertHashes:strings unsafeSkipCAVerification:bool",
	"joiner":    "localAPIEndpoint:endpoint certificateKey:key",
	"argument":  "name value",
}

var kubeadmShapes = map[string]catalog.FieldType{
	"string": catalog.String, "strings": catalog.Strings, "int": catalog.Int, "bool": catalog.Bool, "bools": catalog.BoolMap,
	"volume": catalog.Objects, "taint": catalog.Objects, "newToken": catalog.Objects, "hosts": catalog.Strings,
}

// checkDocument judges a document's API version and its fields.
func (k *kubeadmReader) checkDocument(kind kind, root *document.Node) {
	at := root.Get("apiVersion")
	api := strings.TrimPrefix(at.Text(), kubeadmGroup+"/")
	root.Get("kind").Skip()
	root.Get("metadata").Skip()
	k.Formats = append(k.Formats, Format{Program: Kubeadm, Root: root})
	span, known := kubeadmAPIs[api]
	if !known {
		k.report(defaults.Error, codeKubeadmAPI, at, fmt.Sprintf("kubewiz reads kubeadm's v1beta1 to v1beta4, and this is %q", api), "correct the apiVersion")
		return
	}
	k.checkFields(string(kind), root, api)
	k.afterwards = append(k.afterwards, func() {
		minor, severity := k.minor(), k.versionSeverity()
		move := "kubewiz upgrade --write converts the file, and keeps its comments"
		switch {
		case minor < span.Added:
			k.report(severity, codeKubeadmAPI, at, fmt.Sprintf("kubeadm reads %s only from 1.%d", api, span.Added), "write the file as "+KubeadmAPI(minor))
		case span.Removed > 0 && minor >= span.Removed:
			k.report(severity, codeKubeadmAPI, at, fmt.Sprintf("kubeadm refuses %s from 1.%d", api, span.Removed), move)
		case api != KubeadmAPI(minor):
			k.report(defaults.Warning, codeKubeadmAPI, at, fmt.Sprintf("%s is deprecated, and kubeadm refuses it from 1.%d", api, span.Removed), move)
		}
	})
}

func (k *kubeadmReader) checkFields(typeName string, node *document.Node, api string) {
	if typeName == "args" {
		if !k.embedded {
			k.checkArgs(node, api)
		}
		return
	}
	if shape, ok := kubeadmShapes[typeName]; ok && !k.embedded {
		k.checkDecodes(node, shape)
	}
	k.checkValue(typeName, node)
	if kubeadmFields[typeName] == "" {
		return
	}
	if !k.embedded {
		k.checkMembers(typeName, node)
	}
	types, elsewhere := map[string]string{}, map[string]bool{}
	for field := range strings.FieldsSeq(kubeadmFields[typeName]) {
		field, added, _ := strings.Cut(field, "+")
		field, dropped, _ := strings.Cut(field, "-")
		key, inner, _ := strings.Cut(field, ":")
		if !k.embedded && (api < "v1beta"+added || dropped != "" && api >= "v1beta"+dropped) {
			elsewhere[key] = true
		} else {
			types[key] = inner
		}
	}
	for _, item := range node.Items() {
		for _, entry := range item.Entries() {
			inner, known := types[entry.Key()]
			if inner != "" {
				k.checkFields(inner, entry, api)
			}
			if known {
				continue
			}
			if k.embedded {
				k.leaveOut(entry, "kubeadm has no such field")
				continue
			}
			fix := "remove it, or check its indentation"
			if near := catalog.Nearest(entry.Key(), slices.Sorted(maps.Keys(types))); elsewhere[entry.Key()] {
				fix = "it belongs to another of kubeadm's API versions"
			} else if near != "" {
				fix = "did you mean " + near + "?"
			}
			entry.Skip()
			k.report(defaults.Warning, codeKubeadmField, entry,
				fmt.Sprintf("%s has no field %s: kubeadm ignores it, and kubeadm config validate refuses it", api, entry.Name()), fix)
		}
	}
}

func (k *kubeadmReader) checkArgs(args *document.Node, api string) {
	var values []*document.Node
	switch wantsList := api >= "v1beta4"; {
	case wantsList && args.IsMap():
		k.report(defaults.Error, codeUndecodable, args, args.Name()+" is a list from v1beta4 on", "write each flag as an item with a name and a value")
	case !wantsList && args.IsList():
		k.report(defaults.Error, codeUndecodable, args, args.Name()+" is a mapping in "+api, "write each flag as name: value")
	case wantsList:
		k.checkFields("argument", args, api)
		for _, item := range args.Items() {
			values = append(values, item.Get("value"))
		}
	default:
		values = args.Entries()
	}
	for _, value := range values {
		k.checkDecodes(value, catalog.String)
	}
}

func (k *kubeadmReader) kubeadmGates(gates *document.Node) {
	for _, gate := range gates.Entries() {
		k.Stated = append(k.Stated, Stated{Component: Kubeadm, Kind: catalog.GateKind, Name: gate.Key(), Value: gate})
		k.afterwards = append(k.afterwards, func() {
			switch span, known := KubeadmGates[gate.Key()]; {
			case !known:
				k.report(defaults.Warning, codeKubeadmGate, gate, gate.Key()+" is none of the gates of kubeadm itself that kubewiz knows, and kubeadm refuses an unknown one",
					"a component's gate goes under its extraArgs, or in its config file")
			case k.minor() < span.Added:
				k.report(k.versionSeverity(), codeKubeadmGate, gate, fmt.Sprintf("kubeadm has the gate %s only from 1.%d", gate.Key(), span.Added), "remove it")
			case span.Removed > 0 && k.minor() >= span.Removed:
				k.report(k.versionSeverity(), codeKubeadmGate, gate, fmt.Sprintf("kubeadm's gate %s was removed in 1.%d", gate.Key(), span.Removed), "remove it")
			}
		})
	}
}
