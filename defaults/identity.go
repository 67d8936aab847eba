package defaults

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults/catalog"
)

const defaultRegistry = "registry.k8s.io"

// deriveIdentity checks the name, the registry and the DNS domain.
func deriveIdentity(f *facts) {
	f.APIVersion = APIVersion
	switch {
	case f.Name == "":
		f.fail(codeRequired, fieldName, "the cluster has no name", "give it one, such as prod.example.com")
	case len(f.Name) > maxDNSName || !isName(f.Name):
		f.fail(codeInvalidName, fieldName, fmt.Sprintf("%q cannot be a cluster's name", f.Name),
			"use up to 253 letters, digits, dots and hyphens, with a letter or digit at each end")
	}

	f.Registry = strings.TrimSuffix(cmp.Or(f.Registry, defaultRegistry), "/")
	if !registryPattern.MatchString(f.Registry) || strings.Contains(f.Registry, "://") {
		f.fail(codeInvalidName, "registry", fmt.Sprintf("%q cannot start an image's name", f.Registry),
			"give a host and an optional path, such as mirror.example.com/kubernetes")
	}

	f.Networking.ClusterDomain = cmp.Or(f.Networking.ClusterDomain, "cluster.local")
	if !isDNSName(f.Networking.ClusterDomain) {
		f.fail(codeInvalidName, fieldDomain, fmt.Sprintf("%q is not a DNS name", f.Networking.ClusterDomain),
			"use lower-case letters, digits, hyphens and dots, such as cluster.local")
	}
}

// deriveChoices reads each field that takes one of a few words.
func deriveChoices(f *facts) {
	choose(f, &f.Target, f.installers[0].Target, fieldTarget)
	choose(f, &f.Cloud.Provider, Metal, fieldProvider)
	choose(f, &f.Cloud.Controller, usualController(f.Cloud.Provider), fieldController)

	network := &f.Networking
	if network.Plugin == "" {
		f.fail(codeRequired, fieldPlugin, "no network plugin is chosen, and pods cannot start without one",
			"choose one of "+strings.Join(network.Plugin.Choices(), ", "))
	}
	choose(f, &network.Plugin, OwnCNI, fieldPlugin)
	choose(f, &network.Policy, NoPolicy, "networking.policy")
	choose(f, &network.IPFamily, IPv4, fieldIPFamily)
	choose(f, &network.Topology, "", "networking.topology")
	network.KubeProxy = cmp.Or(network.KubeProxy, new(!network.Plugin.Traits().ReplacesProxy))
	choose(f, &f.Features.Hardening, NoHardening, fieldHardening)
}

// A choice is a string type with a fixed list of values.
type choice interface {
	~string
	Choices() []string
}

// choose folds the letter case of *value. An empty or unknown value becomes the fallback, the latter with an error.
func choose[T choice](f *facts, value *T, fallback T, field string) {
	text := strings.ToLower(strings.TrimSpace(string(*value)))
	if text != "" && slices.Contains(fallback.Choices(), text) {
		*value = T(text)
		return
	}
	if text != "" {
		f.fail(codeInvalidChoice, field, fmt.Sprintf("%q is not one of the choices", string(*value)),
			"use one of "+strings.Join(fallback.Choices(), ", "))
	}
	*value = fallback
}

// deriveVersion reads the control plane's version.
func deriveVersion(f *facts) {
	newest := Version{Minor: catalog.Newest(), Patch: catalog.Patch(catalog.Newest())}
	if f.KubernetesVersion == "" {
		f.fail(codeRequired, fieldVersion, "no Kubernetes version is chosen", "give one, such as "+newest.String())
	}
	f.version = readVersion(f, f.KubernetesVersion, newest, fieldVersion)
	f.KubernetesVersion = f.version.String()
}

// readVersion returns the fallback for an empty or unreadable version.
func readVersion(f *facts, text string, fallback Version, field string) Version {
	if text == "" {
		return fallback
	}
	version, err := ParseVersion(text)
	if err != nil {
		f.fail(codeInvalidVersion, field, err.Error(), "write it like "+fallback.String())
		return fallback
	}
	if oldest, _ := f.Target.Minors(); version.Minor < oldest {
		fix := orTarget(fmt.Sprintf("use 1.%d or later", oldest), f.targetTaking(version))
		f.fail(codeTargetVersion, field, fmt.Sprintf("the %s target starts at 1.%d", f.Target, oldest), fix)
	} else if strings.Count(text, ".") == 1 {
		f.add(Diagnostic{
			Severity: Warning, Code: codeUnpinnedVersion, Field: field, Suggestion: version.String(),
			Message: fmt.Sprintf("1.%d has no patch, and is read as %s", version.Minor, version),
			Fix:     "pin the patch that you will install",
		})
	}
	return version
}

// deriveTraits picks the installer.
func deriveTraits(f *facts) {
	f.Installer = f.installers.For(f.Target)
	f.Traits = f.Installer.Traits(&f.Profile)
}

var registryPattern = regexp.MustCompile(`^[A-Za-z0-9][-_.:/A-Za-z0-9]*$`)
