package model

import (
	"slices"

	"github.com/kubewiz/kubewiz/defaults/catalog"
	"github.com/kubewiz/kubewiz/defaults/internal/seq"
)

// Target is the installer that files are written for.
type Target string

// The targets.
const (
	Kubeadm    Target = "kubeadm"
	KopsTarget Target = "kops"
	Plain      Target = "plain"
)

type targetRow struct {
	target Target
	// oldest is the first Kubernetes minor that it takes.
	oldest int
}

// targets are in the order in which they are offered.
var targets = []targetRow{
	{Kubeadm, 24},
	{KopsTarget, 24},
	{Plain, 6},
}

// Choices lists the allowed values.
func (Target) Choices() []string {
	return seq.Map(targets, func(row targetRow) string { return string(row.target) })
}

// Minors returns the oldest and newest minors that the target is known to take. An empty or unknown target has the first one's.
func (t Target) Minors() (oldest, newest int) {
	i := slices.IndexFunc(targets, func(row targetRow) bool { return row.target == t })
	return targets[max(i, 0)].oldest, catalog.Newest()
}
