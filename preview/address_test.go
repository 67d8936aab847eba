package preview

import (
	"math/rand/v2"
	"net/netip"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/defaults/cidr"
	"github.com/kubewiz/kubewiz/internal/dev/testkit"
)

func randomRanges(random *rand.Rand, most int) []netip.Prefix {
	var ranges []netip.Prefix
	for range random.IntN(most + 1) {
		space := netip.MustParsePrefix([]string{
			"10.0.0.0/8", "10.0.0.0/24", "0.0.0.0/0", "255.255.255.252/30", "::/0", "fd00::/48", "2001:db8:aaaa:bbbb:cccc:dddd:eeee:ff00/120",
		}[random.IntN(7)])
		length := min(space.Bits()+random.IntN(6), space.Addr().BitLen())
		block, _ := cidr.Block(space, length, random.IntN(cidr.Count(space, length)))
		ranges = append(ranges, block)
	}
	return ranges
}

func randomAddresses(random *rand.Rand) defaults.Addresses {
	a := defaults.Addresses{Network: randomRanges(random, 2), Pods: randomRanges(random, 2), Services: randomRanges(random, 2), Reserved: randomRanges(random, 6)}
	for _, prefix := range randomRanges(random, 6) {
		name := strings.Repeat([]string{"a", "界", "\x1b[2J"}[random.IntN(3)], random.IntN(30))
		a.Subnets = append(a.Subnets, defaults.Subnet{Name: name, CIDR: prefix.String()})
	}
	for _, pods := range a.Pods {
		for _, reserved := range a.Reserved {
			if pods.Overlaps(reserved) {
				a.Overlaps = append(a.Overlaps, defaults.Overlap{{Kind: defaults.PodRange, CIDR: pods}, {Kind: defaults.ReservedRange, CIDR: reserved}})
			}
		}
	}
	for _, gauge := range []*defaults.Gauge{&a.Capacity.Nodes, &a.Capacity.PodsPerNode, &a.Capacity.Services} {
		*gauge = defaults.Gauge{Need: cidr.Many >> random.IntN(32), Room: cidr.Many >> random.IntN(32), Limit: strings.Repeat("pool\a ", random.IntN(9))}
	}
	return a
}

func TestAddressLinesFitAnyWidth(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 1500 {
		addresses, width := randomAddresses(random), random.IntN(130)
		drawn := AddressMap(addresses, width)
		for _, line := range append(AddressGauges(addresses, width), drawn...) {
			if text := line.text(); ansi.StringWidth(text) > width || Safe(text) != text {
				t.Fatalf("width %d: %q", width, text)
			}
		}
		var text string
		for _, line := range drawn {
			text += line.text()
		}
		if width >= 30 && strings.Contains(text, "overlaps") != (len(addresses.Overlaps) > 0) {
			t.Fatalf("overlaps are %v, but the map is\n%s", addresses.Overlaps, AddressText(addresses, width+2))
		}
	}
}

func TestBarsShareCellsOnlyWhereRangesShareAddresses(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for range 1500 {
		var rows []mapRow
		ipv4, width := random.IntN(2) == 0, shortestBar+random.IntN(longestBar)
		for _, row := range mapRows(randomAddresses(random)) {
			if row.CIDR.Addr().Is4() == ipv4 {
				rows = append(rows, row)
			}
		}
		if !placeRows(rows, width) {
			if len(rows) > 0 && 2*len(rows) <= width {
				t.Fatalf("%d rows found no place in %d cells", len(rows), width)
			}
			continue
		}
		for _, a := range rows {
			for _, b := range rows {
				share := a.first <= b.last && b.first <= a.last
				if a.first < 0 || a.last >= width || share != a.CIDR.Overlaps(b.CIDR) {
					t.Fatalf("in %d cells: %+v and %+v", width, a, b)
				}
			}
		}
	}
}

func TestTheManualShowsTheRealMap(t *testing.T) {
	plan := defaults.Resolve(defaults.Profile{
		Cloud:      defaults.Cloud{Provider: defaults.AWS, Zones: []string{"us-east-1a", "us-east-1b"}},
		Networking: defaults.Networking{Plugin: defaults.Flannel, Topology: defaults.PrivateTopology},
		CIDRs:      defaults.CIDRs{Pods: []string{"10.244.0.0/22"}, Reserved: []string{"10.96.3.0/24"}},
		Pools:      []defaults.Pool{{Name: "workers", Max: new(5)}},
	})
	manual := testkit.Read(t, "../docs/addresses.md")
	if text := AddressText(plan.Addresses, 80); !strings.Contains(string(manual), text) {
		t.Errorf("docs/addresses.md lacks\n%s", text)
	}
}

func TestANarrowMapKeepsEveryRangeWhole(t *testing.T) {
	plan := defaults.Resolve(defaults.Profile{
		Networking: defaults.Networking{IPFamily: defaults.DualStack},
		CIDRs:      defaults.CIDRs{Pods: []string{"10.244.0.0/16", "2001:db8:1234:5600::/56"}},
	})
	const want = `address map
    services 10.96.0.0/12
    pods     10.244.0.0/16

    pods
     2001:db8:1234:5600::/56
    services fd00:10:96::/112
    · the machines' network is
      not known
`
	if text := AddressText(plan.Addresses, 32); !strings.HasPrefix(text, want) {
		t.Errorf("got\n%s", text)
	}
}
