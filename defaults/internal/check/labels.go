package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults/internal/engine"
	"github.com/kubewiz/kubewiz/defaults/internal/flags"
	"github.com/kubewiz/kubewiz/defaults/internal/syntax"
	"github.com/kubewiz/kubewiz/defaults/model"
)

const (
	maxLabelPart = 63
	// firstRestrictedLabels is the first minor whose kubelet refuses to start with a restricted label.
	firstRestrictedLabels = 16

	fixLabelValue = "use up to 63 letters, digits, dots, hyphens and underscores, with a letter or digit at each end"
	fixLabelKey   = fixLabelValue + "; a DNS name and a slash may come first"
)

func isLabelValue(text string) bool {
	return text == "" || len(text) <= maxLabelPart && syntax.IsName(text)
}

func isLabelKey(key string) bool {
	prefix, name, prefixed := strings.Cut(key, "/")
	if !prefixed {
		name = key
	}
	return name != "" && isLabelValue(name) && (!prefixed || syntax.IsDNSName(prefix))
}

// kubeletOwnLabels lie in Kubernetes' own domains, and yet a kubelet may set them.
var kubeletOwnLabels = []string{
	"kubernetes.io/hostname", "kubernetes.io/arch", "kubernetes.io/os",
	"beta.kubernetes.io/arch", "beta.kubernetes.io/os", "beta.kubernetes.io/instance-type",
	"topology.kubernetes.io/region", "topology.kubernetes.io/zone",
	"failure-domain.beta.kubernetes.io/region", "failure-domain.beta.kubernetes.io/zone",
}

// IsRestrictedLabel reports whether a node may not give itself a label with that key.
func IsRestrictedLabel(key string) bool {
	prefix, _, prefixed := strings.Cut(key, "/")
	under := func(domain string) bool { return prefixed && strings.HasSuffix("."+prefix, "."+domain) }
	return (under("kubernetes.io") || under("k8s.io")) &&
		!under("node.kubernetes.io") && !under("kubelet.kubernetes.io") && !slices.Contains(kubeletOwnLabels, key)
}

func checkLabels(ck *Checker, c *engine.Component) {
	// A pool's own labels are read from the profile, since a comma in one would split it.
	for _, label := range engine.JoinPairs(c.NodePool.Labels, "=") {
		key, _, _ := strings.Cut(label, "=")
		checkLabel(c, label, c.NodePool.Path+".labels["+key+"]", !ck.Provides(engine.NodeLabels))
	}
	checkItems(c, flags.Labels, func(label, input string) bool {
		if input != "" && !model.Within(input, c.NodePool.Path+".labels") {
			checkLabel(c, label, input, !ck.Provides(engine.NodeLabels))
		}
		return false
	})
}

func checkLabel(c *engine.Component, label, input string, byKubelet bool) {
	key, value, _ := strings.Cut(label, "=") // the kubelet gives a bare key an empty value
	switch {
	case !isLabelKey(key):
		c.Fail(model.CodeInvalidLabel, input, fmt.Sprintf("%q cannot be a label's key", key), fixLabelKey)
	case !isLabelValue(value):
		c.Fail(model.CodeInvalidLabel, input, fmt.Sprintf("%q cannot be the value of the label %s", value, key), fixLabelValue)
	case byKubelet && c.Version.Minor >= firstRestrictedLabels && IsRestrictedLabel(key):
		c.Fail(model.CodeRestrictedLabel, input, "a kubelet may not give itself the label "+key+", and does not start with it",
			"use a key under node.kubernetes.io or a domain of your own, or add it with kubectl label once the node has joined")
	}
}

var taintEffects = []string{"NoSchedule", "PreferNoSchedule", "NoExecute"}

func checkTaints(c *engine.Component) {
	// As with labels, a pool's own are read from the profile.
	own := c.NodePool.Path + ".taints"
	for _, text := range c.NodePool.Taints {
		checkTaint(c, strings.TrimSpace(text), own)
	}
	checkItems(c, flags.Taints, func(text, input string) bool {
		if input != "" && input != own {
			checkTaint(c, text, input)
		}
		return false
	})
}

func checkTaint(c *engine.Component, text, input string) {
	switch t := flags.ParseTaint(text); {
	case !isLabelKey(t.Key):
		c.Fail(model.CodeInvalidTaint, input, fmt.Sprintf("%q cannot be the key of the taint %q", t.Key, text), fixLabelKey)
	case !isLabelValue(t.Value):
		c.Fail(model.CodeInvalidTaint, input, fmt.Sprintf("%q cannot be the value of the taint %q", t.Value, text), fixLabelValue)
	case !slices.Contains(taintEffects, t.Effect):
		c.Fail(model.CodeInvalidTaint, input, fmt.Sprintf("the taint %q does not end in a known effect", text), "end it with :NoSchedule, :PreferNoSchedule or :NoExecute")
	}
}
