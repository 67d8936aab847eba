package export

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults"
)

// addMachines lists what the user must make in a cloud, where the installer makes nothing.
func (s *Steps) addMachines() {
	if !s.Plan.MachinesLeftToUser {
		return
	}
	p := s.Profile
	var lines []string
	add := func(words ...string) {
		lines = append(lines, strings.Join(slices.DeleteFunc(words, func(word string) bool { return word == "" }), " "))
	}
	if p.Cloud.NetworkID != "" || len(p.CIDRs.Network) > 0 {
		add("network", p.Cloud.NetworkID, strings.Join(p.CIDRs.Network, ","))
	}
	for _, subnet := range p.CIDRs.Subnets {
		add(string(subnet.Type), "subnet", subnet.Name+":", subnet.ID, subnet.CIDR, subnet.IPv6CIDR, labelled("in", subnet.Zone))
	}
	for _, resource := range s.Plan.Resources {
		if resource.Kind == "load-balancer" {
			add("load balancer", resource.Name)
		}
	}
	if plane := p.ControlPlane; !plane.Hosted {
		add(defaults.ControlPlanePool+":", fmt.Sprint(*plane.Count), labelled("of", plane.MachineType))
	}
	for _, pool := range p.Pools {
		size := fmt.Sprint(*pool.Min)
		if *pool.Max != *pool.Min {
			size += fmt.Sprint(" to ", *pool.Max)
		}
		add(pool.Name+":", size, labelled("of", pool.MachineType), labelled("in", pool.Zones...),
			labelled("on subnet", pool.Subnets...), labelled("tagged", pairs(pool.Tags)...))
	}
	if len(p.Cloud.Tags) > 0 {
		add("all", labelled("tagged", pairs(p.Cloud.Tags)...))
	}
	place := strings.TrimSpace(p.Cloud.Provider.Traits().Title + " " + p.Cloud.Region)
	s.AddList(fmt.Sprintf("In %s, make the machines, with %s addresses. kubewiz show gives every name and tag:", place, p.Networking.Topology), lines...)
}

// labelled is empty if there are no values.
func labelled(label string, values ...string) string {
	if text := strings.Join(values, ","); text != "" {
		return label + " " + text
	}
	return ""
}

func pairs(tags map[string]string) []string {
	var list []string
	for _, key := range slices.Sorted(maps.Keys(tags)) {
		list = append(list, key+"="+tags[key])
	}
	return list
}
