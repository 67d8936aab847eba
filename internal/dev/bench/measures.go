//go:build linux

package main

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/kubewiz/kubewiz/internal/yaml/yamlfile"
)

// writeProfile makes a profile whose pools each have labels, a taint and a kubelet setting of their own.
func (b *bench) writeProfile(name, version, plugin string, pools int) string {
	var text strings.Builder
	fmt.Fprintf(&text, "apiVersion: kubewiz/v1\nname: %s\nkubernetesVersion: %s\nnetworking:\n  plugin: %s\n", name, version, plugin)
	text.WriteString("cidrs:\n  pods: 10.128.0.0/11\n  services: 10.96.0.0/16\ncontrolPlane:\n  advertiseAddress: 192.0.2.1\npools:\n")
	for i := range pools {
		fmt.Fprintf(&text, "  - name: pool-%d\n    max: 3\n    labels: {example.com/pool: p%[1]d}\n    taints: [team=t%[1]d:NoSchedule]\n", i)
		fmt.Fprintf(&text, "    kubelet:\n      flags: {max-pods: %d}\n", 50+i%50)
	}
	b.fail(b.box.WriteFile(name+".yaml", []byte(text.String())))
	return name + ".yaml"
}

func (b *bench) replayInto(prefix, profile string) func(int) []string {
	return func(round int) []string {
		return []string{b.kubewiz, "replay", profile, "-o", prefix + strconv.Itoa(round)}
	}
}

func (b *bench) size() {
	info, err := os.Stat(b.kubewiz)
	if b.fail(err); err == nil {
		b.report("The binary", fmt.Sprintf("%.1f MB", float64(info.Size())/1e6), "under 16 MB", info.Size() < 16e6)
	}
}

// asRoot lets kubeadm change its root folder. The time that this takes is not counted against kubeadm.
func asRoot(line ...string) []string { return append([]string{"unshare", "--map-root-user"}, line...) }

func (b *bench) replay() {
	profile := b.writeProfile("three", b.release.String(), "calico", 3)
	times := b.race(b.runs, b.replayInto("three-", profile),
		func(round int) []string {
			return []string{b.kubewiz, "replay", profile, "-o", "changing", "--set", "name=c" + strconv.Itoa(round)}
		},
		func(int) []string {
			return asRoot(b.kubeadm, "init", "phase", "control-plane", "all", "--rootfs", b.box.Dir, "--config", "/three-0/kubeadm.yaml")
		},
		func(int) []string { return asRoot("true") })
	times[2] -= times[3]
	for i, measure := range []string{"`replay` of three pools into a new folder", "The same, replacing every file"} {
		ratio := float64(times[2]) / float64(times[i])
		b.report(measure, fmt.Sprintf("%s; kubeadm writes its static pods in %s: %.1f times as fast", milliseconds(times[i]), milliseconds(times[2]), ratio),
			fmt.Sprint(5-i, " times"), ratio >= float64(5-i))
	}
	_, peak := b.usage(0, "replay", profile, "-o", "three-peak")
	b.report("Its peak memory", fmt.Sprintf("%.0f MB", peak), "under 30 MB", peak < 30)
}

func (b *bench) check() {
	const profiles = 1000
	plugins := []string{"calico", "cilium", "flannel"}
	base := b.writeProfile("base", b.release.String(), "calico", 3)
	whole, overlays := []string{b.kubewiz, "check"}, []string{b.kubewiz, "check"}
	for i := range profiles {
		version, plugin, overlay := fmt.Sprintf("1.%d.0", 30+i%8), plugins[i%len(plugins)], fmt.Sprint("overlay-", i, ".yaml")
		whole, overlays = append(whole, b.writeProfile(fmt.Sprint("many-", i), version, plugin, 3)), append(overlays, overlay)
		b.fail(b.box.WriteFile(overlay, fmt.Appendf(nil, "apiVersion: kubewiz/v1\nextends: %s\nname: c%d\nkubernetesVersion: %s\nnetworking: {plugin: %s}\n", base, i, version, plugin)))
	}
	ours := b.race(5, func(int) []string { return whole }, func(int) []string { return overlays })
	theirs := b.race(b.runs, func(int) []string {
		return []string{b.kubeadm, "config", "validate", "--config", "three-0/kubeadm.yaml"}
	})[0]
	for i, measure := range []string{"`check` of 1,000 three-pool profiles", "The same, as overlays of one base"} {
		ratio := float64(profiles*theirs) / float64(ours[i])
		b.report(measure, fmt.Sprintf("%s; one `kubeadm config validate` takes %s: %.0f times as fast as 1,000",
			milliseconds(ours[i]), milliseconds(theirs), ratio), "100 times", ratio >= 100)
	}
}

func (b *bench) growth() {
	small, large := b.writeProfile("small", b.release.String(), "calico", 100), b.writeProfile("large", b.release.String(), "calico", 1000)
	// Printing leaves the file system's own growth out.
	printing := func(profile string) func(int) []string {
		return func(int) []string { return []string{b.kubewiz, "replay", profile, "-o", "-"} }
	}
	times := b.race(5, printing(small), printing(large))
	_, smallPeak := b.usage(0, printing(small)(0)[1:]...)
	_, largePeak := b.usage(0, printing(large)(0)[1:]...)
	const linear = 11 // Ten times the pools, and a tenth for noise.
	b.report("`replay -o -` of 100 and 1,000 pools", fmt.Sprintf("%s and %s; %.0f MB and %.0f MB", milliseconds(times[0]), milliseconds(times[1]), smallPeak, largePeak),
		"linear", times[1] <= linear*times[0] && largePeak <= linear*smallPeak)
}

// refusals tries files past each limit, and the costliest that stay just within the parser's.
func (b *bench) refusals() {
	const entries = yamlfile.MaxEntries - 100
	bomb := "x-0: &a0 [x, x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 12; i++ {
		bomb += fmt.Sprintf("x-%d: &a%[1]d [%s]\n", i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 10))
	}
	var slowest time.Duration
	var largest float64
	for _, file := range []struct {
		start, part string
		count       int
		end         string
	}{
		{"name: ", "x", 2 * yamlfile.MaxBytes, ""},
		{"name: [", "a,", yamlfile.MaxBytes/2 - 10, "]"},
		{"name: ", "[", entries, ""},
		{"name: {", "a,", entries, "}"},
		{"name: a\n", "# a comment\n\n", entries, "name: b"},
		{"name: a\n", "---\na\n", entries, ""},
		{"pools:\n", "- a\n", entries, ""},
		{"x-a: &a " + strings.Repeat("x", 1<<20) + "\nname: [", "*a,", entries, "]"},
		{`"`, `\/`, yamlfile.MaxBytes/2 - 10, `"`},
		{"pools:\n- name: " + strings.Repeat("x", 1<<20) + "\n  zones: [", "a,", entries, "]"},
		{bomb, "", 0, ""},
	} {
		b.fail(b.box.WriteFile("huge.yaml", []byte(file.start+strings.Repeat(file.part, file.count)+file.end)))
		elapsed, peak := b.usage(1, "show", "huge.yaml")
		slowest, largest = max(slowest, elapsed), max(largest, peak)
	}
	b.report("Refusing files at and past the limits, at worst", fmt.Sprintf("%s, %.0f MB", milliseconds(slowest), largest),
		"1 s, 100 MB", slowest < time.Second && largest < 100)
}
