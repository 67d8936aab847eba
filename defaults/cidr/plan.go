package cidr

import (
	"cmp"
	"net/netip"
	"slices"
)

// Compare orders ranges by family, then address, and puts a range before those inside it.
func Compare(a, b netip.Prefix) int {
	return cmp.Or(a.Masked().Addr().Compare(b.Masked().Addr()), cmp.Compare(a.Bits(), b.Bits()))
}

// Carve cuts p into the fewest equal blocks, a power of two, that number n or more, and returns
// those that touch nothing taken. It returns none if p is too small.
func Carve(p netip.Prefix, n int, taken []netip.Prefix) []netip.Prefix {
	length := p.Bits() + bitsFor(n)
	var blocks []netip.Prefix
	for i := range Count(p, length) {
		if block, _ := Block(p, length, i); !slices.ContainsFunc(taken, block.Overlaps) {
			blocks = append(blocks, block)
		}
	}
	return blocks
}

// Free returns the lowest block of the given prefix length in p that touches nothing taken.
func Free(p netip.Prefix, length int, taken []netip.Prefix) (netip.Prefix, bool) {
	block, ok := Block(p, length, 0)
	if !ok {
		return netip.Prefix{}, false
	}
	for _, obstacle := range slices.SortedFunc(slices.Values(taken), Compare) {
		if !block.Overlaps(obstacle) {
			continue
		}
		// The larger of the two ends on a block boundary.
		if obstacle.Bits() < length {
			block = obstacle
		}
		next := Last(block).Next()
		if !p.Contains(next) {
			return netip.Prefix{}, false
		}
		block = netip.PrefixFrom(next, length)
	}
	return block, true
}
