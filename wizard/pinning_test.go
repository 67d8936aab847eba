package wizard

import (
	"math/rand/v2"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/internal/dev/testkit"
	"github.com/kubewiz/kubewiz/preview"
)

// Review shows the plan of the answers, so it must hold for the profile too.
func TestPinningChangesNothingThatReviewShows(t *testing.T) {
	ranges := []string{"10.0.0.0/16", "10.240.0.0/16", "10.244.0.0/16", "172.17.0.0/16", "172.20.0.0/16", "172.20.0.0/20", "100.96.0.0/16", "11.0.0.0/16"}
	questions := []struct {
		path    string
		oneIn   int
		answers []string
	}{
		{"target", 1, defaults.Kubeadm.Choices()},
		{providerField, 1, append(defaults.Metal.Choices(), "aws", "azure")},
		{pluginField, 1, append(defaults.Calico.Choices(), "aws-vpc", "azure-cni")},
		{"networking.ipFamily", 3, defaults.IPv4.Choices()},
		{"networking.topology", 3, defaults.PublicTopology.Choices()},
		{versionField, 3, []string{"1.34", "1.30.1"}},
		{"cloud.networkID", 6, []string{"shared"}},
		{"cloud.project", 1, []string{"project"}},
		{"cloud.azure.subscriptionID", 1, []string{"subscription"}},
		{"controlPlane.hosted", 8, []string{"true"}},
		{"cidrs.network", 4, ranges}, {"cidrs.pods", 5, ranges}, {"cidrs.services", 4, ranges}, {"cidrs.reserved", 4, ranges},
		{"components.kube-controller-manager.flags[cluster-cidr]", 8, ranges},
		{"components.kube-apiserver.flags[service-cluster-ip-range]", 8, ranges},
		{"components.kube-controller-manager.unset", 4, []string{"cluster-cidr"}},
	}
	random, sound := rand.New(rand.NewPCG(7, 7)), 0
	for range 1500 {
		var answers defaults.Profile
		for _, q := range questions {
			if random.IntN(q.oneIn) == 0 {
				testkit.Must(t, Set(q.path, q.answers[random.IntN(len(q.answers))])(&answers))
			}
		}
		w := New(answers)
		if w.Plan().HasErrors() {
			continue
		}
		sound++
		saved := defaults.Resolve(w.Profile())
		shown := kindsOf(w.Plan())
		delete(shown, "warning unpinned-version")
		if diff := preview.DiffText(w.Plan(), &saved) + cmp.Diff(shown, kindsOf(&saved)); diff != "" {
			t.Fatalf("%+v\n%s", answers, diff)
		}
	}
	if sound < 100 {
		t.Errorf("only %d sets of answers were free of errors", sound)
	}
}

// kindsOf leaves out where each is to be fixed, which for a pinned range is in cidrs.
func kindsOf(plan *defaults.Plan) map[string]bool {
	kinds := map[string]bool{}
	for _, d := range plan.Diagnostics {
		kinds[string(d.Severity)+" "+string(d.Code)] = true
	}
	return kinds
}
