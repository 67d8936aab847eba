package contract

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/kubewiz/kubewiz/defaults"
)

// hardRequests are what some installer cannot do, besides the values of the samples.
var hardRequests = []string{
	"kubernetesVersion=1.20.3", "kubernetesVersion=1.24.3", "kubernetesVersion=1.37.0", "cidrs.network=10.20.0.0/16,10.21.0.0/16",
	"components.kube-apiserver.unset=client-ca-file", "components.kube-scheduler.unset=kubeconfig", "components.kubelet.unset=kubeconfig",
	"components.kube-proxy.flags[v]=4", "components.kube-proxy.flags[hostname-override]=a", "components.kubelet.config[registerNode]=false",
	"components.kube-scheduler.config[parallelism]=4", "pools[0].kubelet.config[maxPods]=40", "pools[0].kubelet.unset=cluster-domain",
}

var namedTargets = regexp.MustCompile(`the ((?:\w+, )*(?:\w+ or )?\w+) target`)

// targetsIn lists the targets that a fix tells the user to take.
func targetsIn(fix string) []string {
	var named []string
	for _, match := range namedTargets.FindAllStringSubmatch(fix, -1) {
		named = append(named, strings.Fields(strings.ReplaceAll(match[1], ",", " "))...)
	}
	return slices.DeleteFunc(named, func(word string) bool { return !slices.Contains(defaults.Target("").Choices(), word) })
}

// demanding gives profiles that ask for one thing each in every cloud, and then for several.
func demanding(t *testing.T, target string) []defaults.Profile {
	t.Helper()
	requests := [][]string{}
	for _, tr := range fieldTrials(t) {
		requests = append(requests, append(slices.Clone(tr.needs), tr.assignment()))
	}
	for _, request := range hardRequests {
		requests = append(requests, []string{request})
	}
	var bases, all []defaults.Profile
	for _, cloud := range []defaults.Provider{defaults.Metal, defaults.AWS, defaults.GCE} {
		bases = append(bases, inCloud(t, target, cloud))
		for _, request := range requests {
			all = append(all, with(t, bases[len(bases)-1], request...))
		}
	}
	random := rand.New(rand.NewPCG(7, 2))
	for range 200 {
		all = append(all, with(t, all[random.IntN(len(all))], requests[random.IntN(len(requests))]...))
	}
	return all
}

func TestATargetThatAFixNamesAcceptsTheSetting(t *testing.T) {
	followed := 0
	for _, target := range defaults.Target("").Choices() {
		refused := breaches{}
		for _, p := range demanding(t, target) {
			for _, d := range defaults.Resolve(p).Diagnostics {
				for _, other := range targetsIn(d.Fix) {
					followed++
					for _, again := range defaults.Resolve(with(t, p, "target="+other)).Diagnostics {
						if again.Field == d.Field && (again.Severity == defaults.Error || again.Code == d.Code) {
							refused[d.Field+" to "+other] = fmt.Sprintf("%q, with the fix %q, then gives %q", d.Message, d.Fix, again.Message)
						}
					}
				}
			}
		}
		refused.expect(t, target, fixIsTrue)
	}
	if followed == 0 {
		t.Error("no fix was found to name a target")
	}
}
