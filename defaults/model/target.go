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
	Kubeadm     Target = "kubeadm"
	KopsTarget  Target = "kops"
	Plain       Target = "plain"
	Kind        Target = "kind"
	K3s         Target = "k3s"
	RKE2        Target = "rke2"
	TalosTarget Target = "talos"
)

type targetRow struct {
	target Target
	// oldest is the first Kubernetes minor that it takes.
	oldest  int
	summary string
}

// targets are in the order in which they are offered.
var targets = []targetRow{
	{Kubeadm, 24, "the standard way"},
	{KopsTarget, 24, "in a cloud"},
	{Plain, 6, "your own tools"},
	{Kind, 24, "laptops and CI"},
	{K3s, 26, "small machines"},
	{RKE2, 26, "strict security"},
	{TalosTarget, 27, "no OS to manage"},
}

// Choices lists the allowed values.
func (Target) Choices() []string {
	return seq.Map(targets, func(row targetRow) string { return string(row.target) })
}

// Minors returns the oldest and newest minors that the target is known to take.
func (t Target) Minors() (oldest, newest int) { return t.row().oldest, catalog.Newest() }

// Summary says in a few words what the target is for.
func (t Target) Summary() string { return t.row().summary }

// row is the default target's for one that is empty or unknown.
func (t Target) row() targetRow {
	return targets[max(0, slices.IndexFunc(targets, func(row targetRow) bool { return row.target == t }))]
}
