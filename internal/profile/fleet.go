package profile

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults/cidr"
	"github.com/kubewiz/kubewiz/defaults/model"
)

const (
	// codeFleetOverlap: Two clusters of one fleet share addresses.
	codeFleetOverlap model.Code = "fleet-overlap"
	// codeFleetName: Two clusters of one fleet have the same name.
	codeFleetName model.Code = "fleet-name"
)

// Member is what a fleet must know of one cluster.
type Member struct {
	document    *Document
	fleet, name string
	// own are its pod and Service ranges, which no other cluster may touch. Machines may share a network.
	own      []model.Range
	machines []netip.Prefix
	reserved []netip.Prefix
}

// Member describes the document's cluster, which has that plan.
func (d *Document) Member(plan *model.Plan) Member {
	addresses := &plan.Addresses
	m := Member{document: d, fleet: strings.TrimSpace(plan.Effective.Fleet), name: plan.Name, machines: addresses.Network, reserved: addresses.Reserved}
	if !addresses.PodsInSubnets && !addresses.PodsUnwritten {
		for _, prefix := range addresses.Pods {
			m.own = append(m.own, model.Range{Kind: model.PodRange, CIDR: prefix})
		}
	}
	for _, prefix := range addresses.Services {
		m.own = append(m.own, model.Range{Kind: model.ServiceRange, CIDR: prefix})
	}
	return m
}

// CheckFleets holds the members of each fleet against each other. Of two that clash, the later one gets the
// diagnostic, and the ranges that all of these suggest are clear of each other.
func CheckFleets(members []Member) []model.Diagnostic {
	var diagnostics []model.Diagnostic
	fleets := map[string]*fleet{}
	for _, m := range members {
		if fleets[m.fleet] == nil {
			fleets[m.fleet] = &fleet{}
		}
		fleets[m.fleet].add(m)
	}
	judged := map[string]int{}
	for _, m := range members {
		if m.fleet != "" {
			diagnostics = append(diagnostics, fleets[m.fleet].check(judged[m.fleet])...)
			judged[m.fleet]++
		}
	}
	return diagnostics
}

// CheckAgainst holds one cluster against the others of its fleet.
func (m Member) CheckAgainst(others []Member) []model.Diagnostic {
	if m.fleet == "" {
		return nil
	}
	var f fleet
	for _, other := range others {
		if other.fleet == m.fleet {
			f.add(other)
		}
	}
	f.add(m)
	return f.check(len(f.members) - 1)
}

type fleet struct {
	members []Member
	// taken holds every member's ranges, and those that have been suggested.
	taken     []netip.Prefix
	suggested int
}

func (f *fleet) add(m Member) {
	f.members = append(f.members, m)
	f.taken = append(append(f.taken, m.machines...), m.reserved...)
	for _, r := range m.own {
		f.taken = append(f.taken, r.CIDR)
	}
}

// check holds a member against the names and ranges of those before it, and against the machines of all.
func (f *fleet) check(index int) []model.Diagnostic {
	m := &f.members[index]
	var diagnostics []model.Diagnostic
	if i := slices.IndexFunc(f.members[:index], func(other Member) bool { return strings.EqualFold(other.name, m.name) }); i >= 0 && m.name != "" {
		diagnostics = append(diagnostics, model.Diagnostic{
			Severity: model.Error, Code: codeFleetName, Field: model.FieldName, Fix: "give each cluster a name of its own",
			Message: fmt.Sprintf("%s, in the same fleet, is named %s too", f.members[i].document.File, m.name),
		})
	}
	for _, kind := range []struct {
		model.RangeKind
		field, noun string
	}{{model.PodRange, model.FieldPods, "pod"}, {model.ServiceRange, model.FieldServices, "Service"}} {
		var message string
		var ranges []string
		for _, r := range m.own {
			if r.Kind != kind.RangeKind {
				continue
			}
			if clash := f.clash(index, r.CIDR); clash != "" {
				message = fmt.Sprintf("the %s range %s of %s overlaps %s, in fleet %s", kind.noun, r.CIDR, m.name, clash, m.fleet)
				r.CIDR = f.freeLike(r.CIDR)
			}
			ranges = append(ranges, r.CIDR.String())
		}
		if message == "" {
			continue
		}
		d := model.Diagnostic{Severity: model.Error, Code: codeFleetOverlap, Field: kind.field, Message: message, Fix: "give each cluster smaller ranges of its own"}
		if !slices.Contains(ranges, netip.Prefix{}.String()) {
			d.Suggestion = strings.Join(ranges, ",")
			d.Fix = "set " + kind.field + " to " + strings.Join(ranges, ", ") + ", which is free across the fleet"
		}
		diagnostics = append(diagnostics, d)
	}
	for i := range diagnostics {
		// The remedy belongs in the cluster's own file, even where the value comes from a base.
		d := &diagnostics[i]
		if m.document.Locate(diagnostics[i : i+1]); d.File != m.document.File && d.Line > 0 {
			d.File, d.Line = m.document.File, 1
			if from := m.document.Inherited(d.Field); from != "" {
				d.Message += "; it comes from " + from
			}
		}
	}
	return diagnostics
}

// clash names the first range of another member that a prefix overlaps, or nothing.
func (f *fleet) clash(index int, prefix netip.Prefix) string {
	for i := range f.members {
		other := &f.members[i]
		if j := slices.IndexFunc(other.own, func(r model.Range) bool { return r.CIDR.Overlaps(prefix) }); j >= 0 && i < index {
			return fmt.Sprintf("%s of %s (%s)", other.own[j].CIDR, other.name, other.document.File)
		}
		if j := slices.IndexFunc(other.machines, prefix.Overlaps); j >= 0 && i != index {
			return fmt.Sprintf("the machines' network %s of %s (%s)", other.machines[j], other.name, other.document.File)
		}
	}
	return ""
}

// maxSuggestions keeps a large fleet in which everything clashes quick to check.
const maxSuggestions = 200

// freeSpaces is where free ranges are sought, the parts that machines' networks seldom use first.
var freeSpaces = []string{"10.128.0.0/9", "100.64.0.0/10", "10.16.0.0/12", "10.32.0.0/11", "10.64.0.0/10", "172.20.0.0/14", "172.24.0.0/13", "fd00:10::/32"}

// freeLike takes a range of the same family and size that nobody has. It is invalid if there is none.
func (f *fleet) freeLike(like netip.Prefix) netip.Prefix {
	for _, text := range freeSpaces {
		space := netip.MustParsePrefix(text)
		if space.Addr().Is4() != like.Addr().Is4() || f.suggested == maxSuggestions {
			continue
		}
		if free, ok := cidr.Free(space, like.Bits(), f.taken); ok {
			f.taken, f.suggested = append(f.taken, free), f.suggested+1
			return free
		}
	}
	return netip.Prefix{}
}
