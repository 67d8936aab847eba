package kit

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"github.com/kubewiz/kubewiz/defaults/model"
	"github.com/kubewiz/kubewiz/internal/export"
)

// VirtualIPKubeconfig is a link to the kubeconfig that kube-vip uses. An installer whose usual one has no
// rights while the first node starts moves the link for that time, and the pod's manifest never changes.
const VirtualIPKubeconfig = "/etc/kubernetes/kube-vip.conf"

func addOnFile(addOn model.AddOn) string {
	if addOn.Chart != nil {
		return "addons/" + addOn.Name + "-values.yaml"
	}
	return "addons/" + addOn.Name + ".yaml"
}

func addAddOns(files *export.Files) {
	for _, addOn := range files.Plan.Kit.AddOns {
		if addOn.Image != "" {
			addVirtualIP(files, addOn)
			continue
		}
		file, body := files.InOutput("", addOnFile(addOn), export.AddOn, "kubectl applies it"), model.Tree{}
		if chart := addOn.Chart; chart != nil {
			file.Reason = "Helm installs " + chart.Name + " with it"
			file.Header += fmt.Sprintf("# Values for the chart %s %s, from %s\n", chart.Name, chart.Version, chart.Repository)
		} else {
			export.Put(body, "metadata.name", "default")
			export.PutNonEmpty(body, "metadata.namespace", addOn.Namespace)
		}
		for _, value := range addOn.Values {
			export.Put(body, value.Name, value.Value)
		}
		file.Header += reasons(addOn.Values)
		files.AddYAML(file, export.Document{APIVersion: addOn.APIVersion, Kind: addOn.Kind, Body: body})
	}
}

// reasons gives a comment for each value.
func reasons(values []model.KitValue) string {
	var text strings.Builder
	for _, value := range values {
		text.WriteString("#   " + value.Name + " - " + oneLine(value.Reason) + "\n")
	}
	return text.String()
}

// oneLine keeps text from ending a comment or a paragraph.
func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r <= ' ' || 0x7f <= r && r <= 0xa0 || r == '\u2028' || r == '\u2029' }), " ")
}

func addVirtualIP(files *export.Files, addOn model.AddOn) {
	type tree = model.Tree
	env := []any{tree{"name": "vip_nodename", "valueFrom": tree{"fieldRef": tree{"fieldPath": "spec.nodeName"}}}}
	for _, value := range addOn.Values {
		env = append(env, tree{"name": value.Name, "value": value.Value})
	}
	container := tree{
		"name": addOn.Name, "image": addOn.Image, "args": []any{"manager"}, "env": env,
		"securityContext": tree{"capabilities": tree{"add": []any{"NET_ADMIN", "NET_RAW"}, "drop": []any{"ALL"}}},
		// kube-vip looks for its kubeconfig at this path, and for its own node's API server under the name kubernetes.
		"volumeMounts": []any{tree{"name": "kubeconfig", "mountPath": "/etc/kubernetes/admin.conf", "readOnly": true}},
	}
	pod := export.Document{APIVersion: "v1", Kind: "Pod", Body: tree{
		"metadata": tree{"name": addOn.Name, "namespace": addOn.Namespace},
		"spec": tree{
			"hostNetwork": true, "priorityClassName": "system-node-critical", "priority": 2000001000, "containers": []any{container},
			"hostAliases": []any{tree{"ip": "127.0.0.1", "hostnames": []any{"kubernetes"}}},
			"volumes":     []any{tree{"name": "kubeconfig", "hostPath": tree{"path": VirtualIPKubeconfig, "type": "File"}}},
		},
	}}
	file := files.OnNode(model.ControlPlanePool, path.Join(Manifests(files.Plan), addOn.Name+".yaml"), export.StaticPod, "holds the API's address")
	file.Header += reasons(addOn.Values)
	files.AddYAML(file, pod)
}

// Manifests is the folder of the control plane's static pods.
func Manifests(plan *model.Plan) string {
	return cmp.Or(plan.Component(model.Kubelet, model.ControlPlanePool).Effective("pod-manifest-path"), "/etc/kubernetes/manifests")
}
