// Package cidr is arithmetic on address ranges of either family.
//
// Every function ignores a prefix's host bits, and treats an invalid prefix as a range that holds nothing.
package cidr

import (
	"encoding/binary"
	"math"
	"math/bits"
	"net/netip"
)

// Many stands for every count too large to matter. Counts stop there, so that IPv6 cannot overflow them.
const Many = math.MaxInt32

// Count returns how many blocks of the given prefix length fit into p, at most Many.
func Count(p netip.Prefix, length int) int {
	if !p.IsValid() || length < p.Bits() || length > p.Addr().BitLen() {
		return 0
	}
	if length-p.Bits() >= bits.Len(Many) {
		return Many
	}
	return 1 << (length - p.Bits())
}

// Size returns how many addresses p holds, at most Many.
func Size(p netip.Prefix) int { return Count(p, p.Addr().BitLen()) }

// bitsFor returns the fewest bits that can number n things.
func bitsFor(n int) int { return bits.Len(uint(max(n, 1) - 1)) }

// Contains reports whether all of inner lies in outer.
func Contains(outer, inner netip.Prefix) bool {
	return outer.Overlaps(inner) && outer.Bits() <= inner.Bits()
}

// Block returns the nth block of the given prefix length in p, counting from 0; false if p has no such block.
func Block(p netip.Prefix, length, n int) (netip.Prefix, bool) {
	if n < 0 || n >= Count(p, length) {
		return netip.Prefix{}, false
	}
	shift := p.Addr().BitLen() - length
	high, low := uint64(n)<<max(shift-64, 0)>>max(64-shift, 0), uint64(n)<<shift
	return netip.PrefixFrom(withHostBits(p, high, low), length), true
}

// Nth returns p's network address plus n; false if that lies outside p.
func Nth(p netip.Prefix, n int) (netip.Addr, bool) {
	block, ok := Block(p, p.Addr().BitLen(), n)
	return block.Addr(), ok
}

// Last returns the highest address of p.
func Last(p netip.Prefix) netip.Addr {
	if !p.IsValid() {
		return netip.Addr{}
	}
	host := p.Addr().BitLen() - p.Bits()
	return withHostBits(p, 1<<max(host-64, 0)-1, 1<<host-1)
}

// withHostBits sets bits in p's network address, given as the halves of a 128-bit number.
func withHostBits(p netip.Prefix, high, low uint64) netip.Addr {
	raw := p.Masked().Addr().As16()
	binary.BigEndian.PutUint64(raw[:8], binary.BigEndian.Uint64(raw[:8])|high)
	binary.BigEndian.PutUint64(raw[8:], binary.BigEndian.Uint64(raw[8:])|low)
	if p.Addr().Is4() {
		return netip.AddrFrom16(raw).Unmap()
	}
	return netip.AddrFrom16(raw)
}
