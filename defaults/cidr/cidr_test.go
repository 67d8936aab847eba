package cidr

import (
	"math/rand/v2"
	"net/netip"
	"slices"
	"testing"
)

var prefix = netip.MustParsePrefix

func TestBlock(t *testing.T) {
	for _, c := range []struct {
		in        string
		length, n int
		want      string
	}{
		{"10.244.0.0/16", 24, 1, "10.244.1.0/24"},
		{"10.244.7.7/16", 24, 255, "10.244.255.0/24"},
		{"10.244.0.0/16", 24, 256, ""},
		{"10.244.0.0/16", 24, -1, ""},
		{"10.244.0.0/16", 15, 0, ""},
		{"10.244.0.0/16", 33, 0, ""},
		{"0.0.0.0/0", 0, 0, "0.0.0.0/0"},
		{"fd00:244::/56", 64, 1, "fd00:244:0:1::/64"},
		{"fd00:244::/56", 72, 0x1ff, "fd00:244:0:1:ff00::/72"},
		{"::/0", 8, 0xfd, "fd00::/8"},
		{"fd00:96::/112", 128, 10, "fd00:96::a/128"},
	} {
		got, ok := Block(prefix(c.in), c.length, c.n)
		if ok != (c.want != "") || ok && got.String() != c.want {
			t.Errorf("Block(%s, %d, %d) = %v, %v; want %q", c.in, c.length, c.n, got, ok, c.want)
		}
	}
}

func TestSizeAndEnds(t *testing.T) {
	for _, c := range []struct {
		in          string
		size        int
		tenth, last string
	}{
		{"10.96.0.0/12", 1 << 20, "10.96.0.10", "10.111.255.255"},
		{"10.0.0.0/29", 8, "invalid IP", "10.0.0.7"},
		{"0.0.0.0/0", Many, "0.0.0.10", "255.255.255.255"},
		{"fd00::/64", Many, "fd00::a", "fd00::ffff:ffff:ffff:ffff"},
		{"fd00::/56", Many, "fd00::a", "fd00::ff:ffff:ffff:ffff:ffff"},
		{"::/0", Many, "::a", "ffff:ffff:ffff:ffff:ffff:ffff:ffff:ffff"},
		{"not a range", 0, "invalid IP", "invalid IP"},
	} {
		p, _ := netip.ParsePrefix(c.in)
		tenth, _ := Nth(p, 10)
		if Size(p) != c.size || tenth.String() != c.tenth || Last(p).String() != c.last {
			t.Errorf("%s: size %d, tenth %v, last %v", c.in, Size(p), tenth, Last(p))
		}
	}
}

// crowd returns a range, at either end of either family too, and random ranges in and around it.
func crowd(random *rand.Rand) (netip.Prefix, []netip.Prefix) {
	spaces := []string{"10.0.0.0/16", "255.255.255.0/24", "0.0.0.0/0", "fd00::/58", "ffff::/16", "::/0"}
	space := prefix(spaces[random.IntN(len(spaces))])
	pick := func(depth int) netip.Prefix {
		length := space.Bits() + random.IntN(depth)
		block, _ := Block(space, length, random.IntN(Count(space, length)))
		return block
	}
	taken := []netip.Prefix{{}, prefix("192.168.0.0/16")}
	for range random.IntN(8) {
		taken = append(taken, pick(9))
	}
	return pick(3), taken
}

func TestFreeFindsTheLowestFreeBlock(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 5000 {
		within, taken := crowd(random)
		length := within.Bits() + random.IntN(7) - 1
		var want netip.Prefix
		for i := Count(within, length) - 1; i >= 0; i-- {
			if block, _ := Block(within, length, i); !slices.ContainsFunc(taken, block.Overlaps) {
				want = block
			}
		}
		got, ok := Free(within, length, taken)
		if got != want || ok != Contains(within, got) {
			t.Fatalf("Free(%v, %d, %v) = %v, %v; want %v", within, length, taken, got, ok, want)
		}
	}
}

func TestCarvedBlocksFitAndNeverOverlap(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for range 5000 {
		within, taken := crowd(random)
		n := 1 + random.IntN(16)
		if all := Carve(within, n, nil); len(all) < n || len(all) >= 2*n {
			t.Fatalf("Carve(%v, %d) gives %d blocks", within, n, len(all))
		}
		blocks := Carve(within, n, taken)
		for i, block := range blocks {
			if !Contains(within, block) || slices.ContainsFunc(slices.Concat(taken, blocks[:i]), block.Overlaps) {
				t.Fatalf("Carve(%v, %d, %v) = %v", within, n, taken, blocks)
			}
		}
	}
	if blocks := Carve(prefix("10.0.0.0/31"), 3, nil); blocks != nil {
		t.Errorf("three blocks from two addresses: %v", blocks)
	}
}
