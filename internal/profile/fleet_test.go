package profile

import (
	"fmt"
	"testing"

	"github.com/kubewiz/kubewiz/defaults/model"
	"github.com/kubewiz/kubewiz/internal/dev/testkit"
)

func fleetOf(texts ...string) []*Document {
	documents := make([]*Document, len(texts))
	for i, text := range texts {
		documents[i] = Parse(fmt.Sprint(i), []byte("kubernetesVersion: 1.34.3\nnetworking: {plugin: calico, ipFamily: dual}\n"+text))
	}
	return documents
}

func checkFleets(documents []*Document) []model.Diagnostic {
	var members []Member
	for _, d := range documents {
		members = append(members, d.Member(new(d.Resolve())))
	}
	return CheckFleets(members)
}

func TestMembersOfAFleetKeepApart(t *testing.T) {
	const apart = "\ncidrs: {pods: [10.1.0.0/16, 'fd01::/56'], services: [10.2.0.0/16, 'fd02::/112'], network: "
	for want, texts := range map[string][]string{
		"[]":                                     {"name: a\nfleet: x", "name: a\nfleet: y", "name: a", "name: a"},
		"[" + string(codeFleetName) + " 1 name]": {"name: a\nfleet: x\ncidrs: {network: 192.168.1.0/24}", "name: A\nfleet: x" + apart + "192.168.1.0/24}"},
		"[" + string(codeFleetOverlap) + " 0 cidrs.pods]": {"name: a\nfleet: x", "name: b\nfleet: x" + apart + "10.244.1.0/24}"},
	} {
		var got []string
		for _, d := range checkFleets(fleetOf(texts...)) {
			got = append(got, fmt.Sprint(d.Code, " ", d.File, " ", d.Field))
		}
		if fmt.Sprint(got) != want {
			t.Errorf("%q: got %v, want %s", texts, got, want)
		}
	}
}

func TestTakingEverySuggestionClearsTheFleet(t *testing.T) {
	documents := fleetOf("name: a\nfleet: x", "name: b\nfleet: x", "name: c\nfleet: x\ncidrs: {reserved: 10.128.0.0/12}", "name: d\nfleet: x")
	found := checkFleets(documents)
	if len(found) != 6 {
		t.Fatalf("got %v", found)
	}
	for _, d := range found {
		_, err := documents[d.File[0]-'0'].Override(nil, []string{d.Field + "=" + d.Suggestion})
		testkit.Must(t, err)
	}
	if left := checkFleets(documents); len(left) > 0 {
		t.Errorf("these are left: %v", left)
	}
	for _, d := range documents {
		if plan := d.Resolve(); plan.HasErrors() {
			t.Errorf("%s: %v", d.File, plan.Diagnostics)
		}
	}
}
