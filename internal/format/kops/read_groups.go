package kops

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/defaults/cloud"
	"github.com/kubewiz/kubewiz/defaults/model"
	"github.com/kubewiz/kubewiz/internal/yaml/document"
)

// codeKopsMember: A control-plane group and the etcd members do not match.
const codeKopsMember defaults.Code = "kops-etcd-member"

func groupName(group *document.Node) string { return group.Get("metadata", "name").Peek() }

func isControlPlane(group *document.Node) bool {
	role := group.Get("spec", "role").Peek()
	return role == controlPlaneRole || role == "ControlPlane"
}

func (k *reader) controlPlaneGroups() []*document.Node {
	return slices.DeleteFunc(slices.Clone(k.groups), func(group *document.Node) bool { return !isControlPlane(group) })
}

func (k *reader) readGroups() {
	p := &k.Profile
	k.readControlPlane()
	for _, group := range k.groups {
		if !isControlPlane(group) {
			k.readPool(group)
		}
		if p.Cloud.Provider == defaults.GCE || p.Cloud.Provider == defaults.Azure {
			p.Cloud.Zones = append(p.Cloud.Zones, group.Get("spec", "zones").Texts()...)
		}
	}
	p.Cloud.Zones = slices.Compact(slices.Sorted(slices.Values(p.Cloud.Zones)))
	if p.Pools != nil && k.cluster != nil {
		k.Mark("pools", k.groups[len(k.groups)-1])
	}
	if p.Pools == nil {
		k.MakeUp("pools", "the files hold no instance group of nodes, so the profile has the default pool", "give the output of kops get -o yaml")
	}
	p.Kops.Image = commonText(k.groups, "image")

	nvidia := k.spec.Get("containerd", "nvidiaGPU", "enabled").IsTrue()
	hasGPU := slices.ContainsFunc(p.Pools, func(pool defaults.Pool) bool { return cloud.HasGPU(string(defaults.AWS), pool.MachineType) })
	if p.Cloud.Provider == defaults.AWS && nvidia != hasGPU {
		p.Features.NvidiaDevicePlugin = &nvidia
	}
}

// commonText returns a field of the groups' specs if they agree on it, and else nothing.
func commonText(groups []*document.Node, key string) string {
	var texts []string
	for _, group := range groups {
		texts = append(texts, group.Get("spec", key).Text())
	}
	if texts = slices.Compact(texts); len(texts) != 1 {
		return ""
	}
	return texts[0]
}

// readControlPlane follows the members of the main etcd cluster, which name their groups even where the files lack those.
func (k *reader) readControlPlane() {
	plane, groups := &k.Profile.ControlPlane, k.controlPlaneGroups()
	var members []*document.Node
	for _, etcd := range k.spec.Get("etcdClusters").Items() {
		if etcd.Get("name").Peek() == mainStore {
			k.readEtcd(etcd)
			members = etcd.Get("etcdMembers").Items()
			k.Mark("controlPlane.groups", etcd.Get("etcdMembers"))
		}
	}
	encrypted := false
	for _, member := range members {
		group := defaults.ControlPlaneGroup{Name: member.Get("instanceGroup").Text(), EtcdMember: member.Get("name").Text()}
		field := "controlPlane.groups[" + group.Name + "]"
		k.Mark(field, member)
		if i := slices.IndexFunc(groups, func(root *document.Node) bool { return groupName(root) == group.Name }); i >= 0 {
			group.Subnets, group.Zones = k.place(field, groups[i].Get("spec"))
		} else {
			k.MakeUp(field, "the files hold no control-plane group "+group.Name+", so its subnet is made up", "give the output of kops get -o yaml")
		}
		encrypted = encrypted || member.Get("encryptedVolume").IsTrue()
		plane.Groups = append(plane.Groups, group)
	}
	if members != nil && encrypted != (k.Profile.Cloud.Provider == defaults.AWS) {
		k.Profile.Kops.EncryptEtcdVolumes = &encrypted
	}
	for _, root := range groups {
		if slices.ContainsFunc(plane.Groups, func(group defaults.ControlPlaneGroup) bool { return group.Name == groupName(root) }) {
			continue
		}
		if k.cluster != nil {
			k.Report(defaults.Error, codeKopsMember, root, "the control-plane group "+groupName(root)+" has no member in the etcd cluster main", "add one to each of etcdClusters")
		}
		k.LeaveOut(root.Get("spec"), "no etcd member names this control-plane group")
	}
	plane.MachineType = commonText(groups, "machineType")
}

// place reads a group's subnets, and its zones on the clouds that use them. Without a Cluster, there is nothing that they could name.
func (k *reader) place(field string, spec *document.Node) (subnets, zones []string) {
	if k.cluster == nil {
		return nil, nil
	}
	if provider := k.Profile.Cloud.Provider; provider == defaults.GCE || provider == defaults.Azure {
		zones = k.texts(field+".zones", spec.Get("zones"))
	}
	return k.texts(field+".subnets", spec.Get("subnets")), zones
}

func (k *reader) readPool(group *document.Node) {
	spec, pool := group.Get("spec"), k.Pool(groupName(group))
	field := model.PoolPath(pool.Name)
	k.Mark(field, group.Get("metadata", "name"))
	if role := k.Text(field+".role", spec.Get("role")); role != roles[defaults.NodeRole] {
		pool.Role = defaults.Role(strings.ToLower(role))
	}
	pool.MachineType = k.Text(field+".machineType", spec.Get("machineType"))
	pool.Min, pool.Max = spec.Get("minSize").Int(), spec.Get("maxSize").Int()
	k.Mark(field+".min", spec.Get("minSize"))
	k.Mark(field+".max", cmp.Or(spec.Get("maxSize"), spec.Get("minSize")))
	pool.Subnets, pool.Zones = k.place(field, spec)
	pool.Labels, pool.Tags = k.textMap(field+".labels", spec.Get("nodeLabels")), k.textMap(field+".tags", spec.Get("cloudLabels"))
	pool.Taints = k.texts(field+".taints", spec.Get("taints"))
}
