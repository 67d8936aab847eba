//go:build conformance

package conformance

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"sigs.k8s.io/yaml"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/defaults/catalog"
	"github.com/kubewiz/kubewiz/internal/dev/testkit"
)

// equalsPreview compares both ways: all that is previewed is there, and nothing else is.
func (l launch) equalsPreview() error {
	faults := slices.Concat(l.flagDifferences(), l.fieldDifferences(), l.podFaults())
	if len(faults) == 0 {
		return nil
	}
	return fmt.Errorf("%s: %w", l, errors.Join(faults...))
}

func (l launch) flagDifferences() []error {
	var faults []error
	given := l.flags()
	for i := range l.planned.Settings {
		s := &l.planned.Settings[i]
		if s.Via != defaults.ViaFlag {
			continue
		}
		got := given[s.Flag]
		if l.pod == nil && len(s.Repeats) == 0 && len(got) > 1 {
			got = got[len(got)-1:] // kubeadm's flags follow those of its drop-in, and win
		}
		if !slices.Equal(got, s.Passed()) {
			faults = append(faults, fmt.Errorf("--%s is %q, but %q in the preview", s.Flag, got, s.Passed()))
		}
		delete(given, s.Flag)
	}
	delete(given, "advertise-address") // the node's own, unless it was previewed and so compared above
	for _, name := range slices.Sorted(maps.Keys(given)) {
		faults = append(faults, fmt.Errorf("--%s is %q, but not in the preview", name, given[name]))
	}
	return faults
}

func (l launch) fieldDifferences() []error {
	var config defaults.Tree
	if err := yaml.UnmarshalStrict(l.config, &config); err != nil {
		return []error{err}
	}
	var faults []error
	if version, _ := config["apiVersion"].(string); version != l.planned.ConfigAPIVersion {
		faults = append(faults, fmt.Errorf("the config file is %q, but %q in the preview", version, l.planned.ConfigAPIVersion))
	}
	known := catalog.For(string(l.planned.Name), l.planned.Version.Minor)
	previewed := map[string]bool{"apiVersion": true, "kind": true}
	for i := range l.planned.Settings {
		s := &l.planned.Settings[i]
		previewed[s.Field] = true
		// A kubelet's flag wins over its file. The others obey their file, so it must hold even what a flag repeats.
		if s.Via == defaults.ViaFlag && (l.planned.Name == defaults.Kubelet || isZero(testkit.Get(config, s.Field))) {
			continue
		}
		got := testkit.Get(config, s.Field)
		field := known.Field(s.Field)
		if field != nil && field.ZeroIsUnset && isZero(s.Value) && s.Source == defaults.FromUser {
			continue // the user is told that the program uses its default
		}
		if field != nil && (got == nil || field.ZeroIsUnset && isZero(got)) {
			got = field.Default
		}
		if !holds(got, s) && (got != "" || !isZero(s.Value)) {
			faults = append(faults, fmt.Errorf("%s is %v, but %q in the preview", s.Field, got, s.Value))
		}
	}
	return append(faults, unpreviewed(config, "", previewed)...)
}

// unpreviewed lists the fields that the preview lacks. It passes zeros, which kubeadm writes for "unset".
func unpreviewed(tree defaults.Tree, prefix string, previewed map[string]bool) []error {
	var faults []error
	for _, key := range slices.Sorted(maps.Keys(tree)) {
		path := prefix + key
		below, nested := tree[key].(defaults.Tree)
		switch {
		case previewed[path]:
		case nested:
			faults = append(faults, unpreviewed(below, path+".", previewed)...)
		case !isZero(tree[key]):
			faults = append(faults, fmt.Errorf("%s is %v, but not in the preview", path, tree[key]))
		}
	}
	return faults
}

func isZero(value any) bool {
	return value == nil || slices.Contains([]string{"", "0", "0s", "false", "[]"}, fmt.Sprint(value))
}

// holds reports whether a field has the value that the preview spells as its flag would.
func holds(got any, s *defaults.Setting) bool {
	var structured any
	if json.Unmarshal([]byte(s.Value), &structured) == nil && fmt.Sprint(got) == fmt.Sprint(structured) { // kubeadm writes a quantity back as text
		return true
	}
	switch got := got.(type) {
	case defaults.Tree:
		var entries []string
		for key, value := range got {
			entries = append(entries, key+"="+scalarText(value))
		}
		want := strings.Split(strings.ReplaceAll(s.Value, "<", "="), ",")
		return slices.Equal(slices.Sorted(slices.Values(entries)), slices.Sorted(slices.Values(want)))
	case []any:
		if s.Flag == "register-with-taints" {
			return taintsText(got) == s.Value
		}
		var items []string
		for _, item := range got {
			items = append(items, scalarText(item))
		}
		return strings.Join(items, ",") == s.Value
	}
	have, haveErr := time.ParseDuration(scalarText(got))
	want, wantErr := time.ParseDuration(s.Value)
	return scalarText(got) == s.Value || haveErr == nil && wantErr == nil && have == want
}

func scalarText(value any) string {
	if number, isNumber := value.(float64); isNumber {
		return strconv.FormatFloat(number, 'f', -1, 64)
	}
	return fmt.Sprint(value)
}

func taintsText(list any) string {
	var taints []string
	items, _ := list.([]any)
	for _, item := range items {
		taint, _ := item.(defaults.Tree)
		value, _ := taint["value"].(string)
		taints = append(taints, strings.TrimSuffix(fmt.Sprint(taint["key"], "=", value), "=")+fmt.Sprint(":", taint["effect"]))
	}
	return strings.Join(taints, ",")
}

// hostFolders hold what a pod can see only through a mount.
var hostFolders = []string{"/etc/", "/var/", "/srv/"}

// podFaults checks the image, and that the pod can see each file that its flags and kubeconfig field name.
func (l launch) podFaults() []error {
	if l.pod == nil {
		return nil
	}
	var faults []error
	if l.pod.Image != l.planned.Image {
		faults = append(faults, fmt.Errorf("the image is %s, but %s in the preview", l.pod.Image, l.planned.Image))
	}
	for i := range l.planned.Settings {
		s := &l.planned.Settings[i]
		for _, path := range s.Passed() {
			onHost := slices.ContainsFunc(hostFolders, func(folder string) bool { return strings.HasPrefix(path, folder) })
			if onHost && !l.pod.mounts(path, s.Flag == "audit-log-path") {
				faults = append(faults, fmt.Errorf("%s names %s, for which the pod has no fit mount", s.Name(), path))
			}
		}
	}
	return faults
}

func (c *container) mounts(path string, writable bool) bool {
	for _, mount := range c.VolumeMounts {
		if strings.HasPrefix(path+"/", strings.TrimSuffix(mount.MountPath, "/")+"/") && (!writable || !mount.ReadOnly) {
			return true
		}
	}
	return false
}
