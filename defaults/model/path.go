package model

import (
	"strings"

	"github.com/kubewiz/kubewiz/defaults/internal/phrase"
)

// The paths of profile fields that several packages name.
const (
	FieldName             = "name"
	FieldVersion          = "kubernetesVersion"
	FieldTarget           = "target"
	FieldProvider         = "cloud.provider"
	FieldController       = "cloud.controller"
	FieldZones            = "cloud.zones"
	FieldPlugin           = "networking.plugin"
	FieldIPFamily         = "networking.ipFamily"
	FieldDomain           = "networking.clusterDomain"
	FieldNetwork          = "cidrs.network"
	FieldPods             = "cidrs.pods"
	FieldServices         = "cidrs.services"
	FieldReserved         = "cidrs.reserved"
	FieldMaskIPv4         = "cidrs.nodeMaskIPv4"
	FieldMaskIPv6         = "cidrs.nodeMaskIPv6"
	FieldClusterDNS       = "cidrs.clusterDNS"
	FieldSubnets          = "cidrs.subnets"
	FieldControlPlane     = "controlPlane"
	FieldCount            = "controlPlane.count"
	FieldEndpoint         = "controlPlane.endpoint"
	FieldAdvertiseAddress = "controlPlane.advertiseAddress"
	FieldEtcdServers      = "etcd.servers"
	FieldEtcdTLS          = "etcd.tls"
	FieldEtcdManager      = "etcd.manager"
	FieldBootstrapTokens  = "features.bootstrapTokens"
	FieldSecureKubelet    = "features.secureKubelet"
	FieldAudit            = "features.audit"
	FieldOIDC             = "features.oidc"
	FieldEncryption       = "features.encryption"
	FieldHardening        = "features.hardening"
	FieldMetrics          = "features.metrics"
	FieldReservations     = "features.reservations"
	FieldSwap             = "features.swap"
	FieldLoadBalancers    = "cidrs.loadBalancers"
	FieldAPINames         = "controlPlane.names"
	FieldSchedulable      = "controlPlane.schedulable"
	FieldKit              = "kit"
	FieldDistribution     = "kit.distribution"
	FieldMirrors          = "kit.mirrors"
	FieldVirtualIP        = "kit.virtualIP"
	FieldServiceBalancer  = "kit.loadBalancer"
)

// PoolPath is the path of a pool.
func PoolPath(name string) string { return "pools[" + name + "]" }

// ComponentPath is the path of the user's cluster-wide settings for a component.
func ComponentPath(name ComponentName) string { return "components." + string(name) }

// Path is a field's path, step by step: pools, [gpu], max.
type Path []Step

// Step is a field's name or, in brackets, the name of a list's item or a map's key, which may hold dots.
type Step struct {
	Name      string
	Bracketed bool
}

// ParsePath reads any text as far as it can. ok is false unless it is a whole path with no empty step.
func ParsePath(text string) (path Path, ok bool) {
	ok = true
	for rest := text; rest != ""; {
		var step Step
		if rest, step.Bracketed = strings.CutPrefix(rest, "["); step.Bracketed {
			step.Name, rest, _ = strings.Cut(rest, "]")
		} else {
			rest = strings.TrimPrefix(rest, ".")
			end := strings.IndexAny(rest+".", ".[")
			step.Name, rest = rest[:end], rest[end:]
		}
		ok = ok && step.Name != "" && (step.Bracketed || !strings.Contains(step.Name, "]"))
		path = append(path, step)
	}
	return path, ok && len(path) > 0 && !path[0].Bracketed && path.String() == text
}

// String spells the path as diagnostics do.
func (p Path) String() string {
	var text strings.Builder
	for i, step := range p {
		if step.Bracketed {
			text.WriteString("[" + step.Name + "]")
		} else {
			text.WriteString(phrase.When(i > 0, ".") + step.Name)
		}
	}
	return text.String()
}

// Within reports whether a path names a field or a part of it.
func Within(path, field string) bool {
	rest, ok := strings.CutPrefix(path, field)
	return ok && (rest == "" || rest[0] == '.' || rest[0] == '[')
}

// SettingPath names one of the user's settings, such as pools[gpu].kubelet.flags[max-pods].
type SettingPath struct {
	Component ComponentName
	// Pool is set where the setting is for one pool's kubelet.
	Pool string
	Part SettingPart
	Name string
}

// SettingPart is one of the maps of Overrides.
type SettingPart string

// The maps of Overrides.
const (
	InFlags  SettingPart = "flags"
	InGates  SettingPart = "featureGates"
	InConfig SettingPart = "config"
)

// ParseSettingPath is false for any other kind of path.
func ParseSettingPath(text string) (SettingPath, bool) {
	path, _ := ParsePath(text)
	s := SettingPath{Component: Kubelet}
	var owner int
	switch {
	case len(path) < 4:
		return SettingPath{}, false
	case path[0].Name == "components":
		s.Component, owner = ComponentName(path[1].Name), 2
	case path[0].Name == FieldControlPlane:
		s.Pool, owner = ControlPlanePool, 2
	default:
		s.Pool, owner = path[1].Name, 3
	}
	s.Part = SettingPart(path[owner].Name)
	// The name runs to the last bracket, since it may hold brackets itself.
	rest, opened := strings.CutPrefix(text, s.Owner()+"."+string(s.Part)+"[")
	name, closed := strings.CutSuffix(rest, "]")
	if s.Name = name; !opened || !closed || name == "" || s.Part != InFlags && s.Part != InGates && s.Part != InConfig {
		return SettingPath{}, false
	}
	return s, true
}

// Owner is the path of the Overrides that hold the setting.
func (s SettingPath) Owner() string {
	switch s.Pool {
	case "":
		return ComponentPath(s.Component)
	case ControlPlanePool:
		return FieldControlPlane + ".kubelet"
	}
	return PoolPath(s.Pool) + ".kubelet"
}

// String spells the path as diagnostics do.
func (s SettingPath) String() string { return s.Owner() + "." + string(s.Part) + "[" + s.Name + "]" }

// PartOf returns the map of Overrides that a path leads into, or nothing for any other path.
func PartOf(path string) SettingPart {
	setting, _ := ParseSettingPath(path)
	return setting.Part
}
