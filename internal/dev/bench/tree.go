//go:build linux

package main

import (
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"
)

// workload is about 1.5 KB of what most files in a GitOps repository are.
const workload = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: app-%[1]d
  namespace: team-%[2]d
  labels: {app.kubernetes.io/name: app-%[1]d, app.kubernetes.io/managed-by: kustomize}
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/name: app-%[1]d}
  template:
    metadata:
      labels: {app.kubernetes.io/name: app-%[1]d}
    spec:
      nodeSelector: {kubernetes.io/os: linux}
      containers:
        - name: app
          image: registry.example.com/app-%[1]d:1.2.3
          args: [--port=8080, --cluster=shop]
          resources:
            requests: {cpu: 100m, memory: 128Mi}
          env:
%[3]s`

// tree times the check of a repository that holds one cluster. It compares CPU times, since grep uses one core.
func (b *bench) tree() {
	const files, perFolder = 10_000, 20
	settings := strings.Repeat("            - {name: SOME_SETTING, value: \"what it is set to\"}\n", 15)
	for i := range files {
		b.fail(b.box.WriteFile(fmt.Sprintf("tree/team-%d/app-%d.yaml", i/perFolder, i), fmt.Appendf(nil, workload, i, i/perFolder, settings)))
	}
	b.usage(0, "replay", b.writeProfile("tree", b.release.String(), "calico", 3), "-o", "tree/cluster")
	var ours, theirs []time.Duration
	var peak float64
	for range 7 {
		cpu, memory := b.cpuTime(b.kubewiz, "check", "tree")
		ours, peak = append(ours, cpu), max(peak, memory)
		cpu, _ = b.cpuTime("grep", "-r", "kubeadm.k8s.io", "tree")
		theirs = append(theirs, cpu)
	}
	slices.Sort(ours)
	slices.Sort(theirs)
	ratio := float64(ours[len(ours)/2]) / float64(theirs[len(theirs)/2])
	b.report("`check` of one cluster among 10,000 unrelated YAML files, in CPU time",
		fmt.Sprintf("%s and %.0f MB; `grep -r` takes %s: %.1f times as long", milliseconds(ours[len(ours)/2]), peak, milliseconds(theirs[len(theirs)/2]), ratio),
		"5 times, 100 MB", ratio <= 5 && peak < 100)
}

// cpuTime runs a program that must succeed. Its output is read, since grep stops early where nobody would see it.
func (b *bench) cpuTime(program string, args ...string) (cpu time.Duration, peakMB float64) {
	cmd := exec.CommandContext(b.ctx, program, args...)
	cmd.Dir, cmd.Env = b.box.Dir, []string{}
	if _, err := cmd.Output(); err != nil {
		b.fail(errors.Join(fmt.Errorf("%s %v failed", program, args), err))
		return 0, 0
	}
	return cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(), float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) * 1024 / 1e6
}
