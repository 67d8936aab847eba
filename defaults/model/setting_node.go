package model

import (
	"net/netip"
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults/catalog"
)

var (
	nodeNameFlags    = []string{"hostname-override", "provider-id"}
	nodeAddressFlags = []string{"address", "advertise-address", "bind-address", "healthz-bind-address", "metrics-bind-address", "node-ip"}
)

// NamesOneNode reports whether the value is a node's own name or address, which no other node can use.
func (s *Setting) NamesOneNode() bool {
	if slices.Contains(nodeNameFlags, s.Flag) {
		return s.Value != "" && !strings.ContainsAny(s.Value, "${")
	}
	return slices.Contains(nodeAddressFlags, s.Flag) && slices.ContainsFunc(catalog.Items(s.Value), func(item string) bool {
		address, _ := netip.ParseAddr(item)
		if withPort, err := netip.ParseAddrPort(item); err == nil {
			address = withPort.Addr()
		}
		return address.IsGlobalUnicast()
	})
}
