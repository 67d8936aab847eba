package cidr

import (
	"fmt"
	"math/big"
	"net/netip"
	"strings"
)

// Span is all addresses from First to Last, which are of one family. Unlike a prefix, it may start and end anywhere.
type Span struct {
	First netip.Addr `json:"first"`
	Last  netip.Addr `json:"last"`
}

// SpanOf returns the addresses of a prefix.
func SpanOf(p netip.Prefix) Span { return Span{p.Masked().Addr(), Last(p)} }

// ParseSpan reads FIRST-LAST, a prefix or one address.
func ParseSpan(text string) (Span, error) {
	if prefix, err := netip.ParsePrefix(strings.TrimSpace(text)); err == nil && !prefix.Addr().Is4In6() {
		return SpanOf(prefix), nil
	}
	from, to, isPair := strings.Cut(text, "-")
	if !isPair {
		to = from
	}
	// An address that cannot be read is the zero one.
	first, _ := netip.ParseAddr(strings.TrimSpace(from))
	last, _ := netip.ParseAddr(strings.TrimSpace(to))
	switch {
	case !first.IsValid() || first.BitLen() != last.BitLen() || first.Is4In6() || last.Is4In6() || first.Zone()+last.Zone() != "":
		return Span{}, fmt.Errorf("%.90q is not a range of addresses", text)
	case last.Less(first):
		return Span{}, fmt.Errorf("%s-%s ends before it starts", first, last)
	}
	return Span{first, last}, nil
}

// Contains reports whether the address lies in the span.
func (s Span) Contains(address netip.Addr) bool { return s.Overlaps(Span{address, address}) }

// Overlaps reports whether the two share an address.
func (s Span) Overlaps(other Span) bool {
	return s.First.IsValid() && s.First.Compare(other.Last) <= 0 && other.First.Compare(s.Last) <= 0
}

// Cover returns the smallest prefix that holds the span.
func (s Span) Cover() netip.Prefix {
	bits := s.First.BitLen()
	for bits > 0 && !netip.PrefixFrom(s.First, bits).Contains(s.Last) {
		bits--
	}
	return netip.PrefixFrom(s.First, bits).Masked()
}

// Size returns how many addresses the span holds, at most Many.
func (s Span) Size() int {
	gap := new(big.Int).Sub(new(big.Int).SetBytes(s.Last.AsSlice()), new(big.Int).SetBytes(s.First.AsSlice()))
	if gap.Cmp(big.NewInt(Many)) >= 0 {
		return Many
	}
	return int(gap.Int64()) + 1
}

// String gives a prefix where the span is one, and else FIRST-LAST.
func (s Span) String() string {
	if cover := s.Cover(); SpanOf(cover) == s {
		return cover.String()
	}
	return s.First.String() + "-" + s.Last.String()
}
