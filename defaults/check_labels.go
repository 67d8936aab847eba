package defaults

import (
	"fmt"
	"slices"
	"strings"
)

const (
	maxLabelPart = 63
	// firstRestrictedLabels is the first minor whose kubelet refuses to start with a restricted label.
	firstRestrictedLabels = 16

	fixLabelValue = "use up to 63 letters, digits, dots, hyphens and underscores, with a letter or digit at each end"
	fixLabelKey   = fixLabelValue + "; a DNS name and a slash may come first"
)

func isLabelValue(text string) bool {
	return text == "" || len(text) <= maxLabelPart && isName(text)
}

func isLabelKey(key string) bool {
	prefix, name, prefixed := strings.Cut(key, "/")
	if !prefixed {
		name = key
	}
	return name != "" && isLabelValue(name) && (!prefixed || isDNSName(prefix))
}

// kubeletOwnLabels lie in Kubernetes' own domains, and yet a kubelet may set them.
var kubeletOwnLabels = []string{
	"kubernetes.io/hostname", "kubernetes.io/arch", "kubernetes.io/os",
	"beta.kubernetes.io/arch", "beta.kubernetes.io/os", "beta.kubernetes.io/instance-type",
	"topology.kubernetes.io/region", "topology.kubernetes.io/zone",
	"failure-domain.beta.kubernetes.io/region", "failure-domain.beta.kubernetes.io/zone",
}

func isRestrictedLabel(key string) bool {
	prefix, _, prefixed := strings.Cut(key, "/")
	under := func(domain string) bool { return prefixed && strings.HasSuffix("."+prefix, "."+domain) }
	return (under("kubernetes.io") || under("k8s.io")) &&
		!under("node.kubernetes.io") && !under("kubelet.kubernetes.io") && !slices.Contains(kubeletOwnLabels, key)
}

func checkLabels(ck *checker, c *component) {
	// A pool's own labels are read from the profile, since a comma in one would split it.
	for _, label := range joinPairs(c.pool.Labels, "=") {
		key, _, _ := strings.Cut(label, "=")
		checkLabel(c, label, c.pool.field+".labels["+key+"]", !ck.provides(svcNodeLabels))
	}
	checkItems(c, flagLabels, func(label, input string) bool {
		if input != "" && !Within(input, c.pool.field+".labels") {
			checkLabel(c, label, input, !ck.provides(svcNodeLabels))
		}
		return false
	})
}

func checkLabel(c *component, label, input string, byKubelet bool) {
	key, value, paired := strings.Cut(label, "=")
	switch {
	case !paired:
		c.fail(codeInvalidLabel, input, fmt.Sprintf("the label %q has no equals sign", label), "write key=value, or key= for an empty value")
	case !isLabelKey(key):
		c.fail(codeInvalidLabel, input, fmt.Sprintf("%q cannot be a label's key", key), fixLabelKey)
	case !isLabelValue(value):
		c.fail(codeInvalidLabel, input, fmt.Sprintf("%q cannot be the value of the label %s", value, key), fixLabelValue)
	case byKubelet && c.Version.Minor >= firstRestrictedLabels && isRestrictedLabel(key):
		c.fail(codeRestrictedLabel, input, "a kubelet may not give itself the label "+key+", and does not start with it",
			"use a key under node.kubernetes.io or a domain of your own, or add it with kubectl label once the node has joined")
	}
}

var taintEffects = []string{"NoSchedule", "PreferNoSchedule", "NoExecute"}

func checkTaints(c *component) {
	// As with labels, a pool's own are read from the profile.
	own := c.pool.field + ".taints"
	for _, text := range c.pool.Taints {
		checkTaint(c, strings.TrimSpace(text), own)
	}
	checkItems(c, flagTaints, func(text, input string) bool {
		if input != "" && input != own {
			checkTaint(c, text, input)
		}
		return false
	})
}

func checkTaint(c *component, text, input string) {
	switch t := parseTaint(text); {
	case !isLabelKey(t.key):
		c.fail(codeInvalidTaint, input, fmt.Sprintf("%q cannot be the key of the taint %q", t.key, text), fixLabelKey)
	case !isLabelValue(t.value):
		c.fail(codeInvalidTaint, input, fmt.Sprintf("%q cannot be the value of the taint %q", t.value, text), fixLabelValue)
	case !slices.Contains(taintEffects, t.effect):
		c.fail(codeInvalidTaint, input, fmt.Sprintf("the taint %q does not end in a known effect", text), "end it with :NoSchedule, :PreferNoSchedule or :NoExecute")
	}
}
