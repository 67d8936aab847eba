package tui

import (
	"cmp"
	"math"
	"slices"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/preview"
)

// leastBox is the lowest that a box is cut to, so that more changes can be seen.
const leastBox = 10

// slot is a sheet in view. Its box is no lower than height, and shows every row if it is as high as whole.
type slot struct{ at, height, whole int }

// inView lists the sheets that have a box, in their order.
func (p *pane) inView() []int {
	var list []int
	for _, column := range p.columns {
		for _, s := range column {
			list = append(list, s.at)
		}
	}
	return list
}

// from lists every sheet: one, those that lie beyond it in a direction, and then those behind it.
func (p *pane) from(at, direction int) []int {
	order := make([]int, 0, len(p.sheets))
	for i := at; i >= 0 && i < len(p.sheets); i += direction {
		order = append(order, i)
	}
	for i := at - direction; i >= 0 && i < len(p.sheets); i -= direction {
		order = append(order, i)
	}
	return order
}

// turnTo shows a sheet and its neighbours, and makes that the place to return to.
func (m *Model) turnTo(at, direction int) {
	p := &m.pane
	m.arrange(nil, p.from(at, direction))
	p.first = p.columns[0][0].at
}

// The claims of a sheet to a place in view, strongest first. Others are cut to make room for those down to furtherPool.
const (
	asked = iota
	firstOfKind
	furtherPool
	overview
	poolOverview
	askedUnchanged
	unchanged
)

// follow gives the room to the sheets that changed, and to the one that the question is about, if any is.
func (m *Model) follow(lead int, leadFirst bool) {
	p := &m.pane
	order, seen := p.from(p.first, 1), map[defaults.ComponentName]bool{}
	claims, urgent := make([]int, len(order)), 0
	for _, i := range order {
		switch s := p.sheets[i]; {
		case i == lead && (leadFirst || s.changes > 0):
			claims[i] = asked
		case i == lead:
			claims[i] = askedUnchanged
		case s.changes == 0:
			claims[i] = unchanged
		case s.panel.Component != nil && seen[s.panel.Component.Name]:
			claims[i] = furtherPool
		case s.panel.Component != nil:
			claims[i], seen[s.panel.Component.Name] = firstOfKind, true
		case s.title == "cluster" && lead >= 0:
			// A pool's tags say more than the cluster's line about it.
			claims[i] = poolOverview
		default:
			claims[i] = overview
		}
		if claims[i] <= furtherPool {
			urgent++
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(claims[a], claims[b]) })
	m.arrange(order[:urgent], order[urgent:])
	for _, i := range p.inView() {
		p.sheets[i].follow = p.view.against == ""
	}
	p.at = order[0]
}

// arrange fills the columns with the urgent sheets, cut down to their changes if need be,
// and then with as many of the rest as fit: whole, but for the last, unless the user is only turning pages. The sheets in view keep their order.
func (m *Model) arrange(urgent, rest []int) {
	p, size := &m.pane, m.paneSize()
	var chosen []slot
	add := func(s slot, tallest int) bool {
		more := append(slices.Clone(chosen), s)
		slices.SortFunc(more, func(a, b slot) int { return cmp.Compare(a.at, b.at) })
		fits := len(stack(more, size, tallest)) <= size.columns
		if fits {
			chosen = more
		}
		return fits
	}
	for i, at := range slices.Concat(urgent, rest) {
		s, tallest := m.measure(at, size), size.height
		if i < len(urgent) {
			tallest = math.MaxInt
		}
		if add(s, tallest) {
			continue
		}
		for height := s.whole - 1; height >= leastBox && (len(urgent) > 0 || p.sheets[at].changes > 0); height-- {
			if add(slot{at, height, height}, size.height) {
				break
			}
		}
		break
	}
	// The columns share the cutting evenly.
	tallest := size.height
	for len(stack(chosen, size, tallest)) > size.columns {
		tallest++
	}
	p.columns, p.size = stack(chosen, size, tallest), size
	for _, column := range p.columns {
		grow(column, size.height)
	}
}

// stack sets boxes one below the other. It starts a column where one is full, would be taller than tallest
// with its boxes whole, or would else stay empty.
func stack(slots []slot, size paneSize, tallest int) [][]slot {
	var columns [][]slot
	height, whole := size.height, 0
	for i, s := range slots {
		if height+s.height > size.height || whole+s.whole > tallest || len(slots)-i <= size.columns-len(columns) {
			columns, height, whole = append(columns, nil), 0, 0
		}
		columns[len(columns)-1] = append(columns[len(columns)-1], s)
		height, whole = height+s.height, whole+s.whole
	}
	return columns
}

// grow deals a column's spare lines out to the boxes that are cut, and gives what is left to the last.
func grow(column []slot, spare int) {
	for _, s := range column {
		spare -= s.height
	}
	for was := -1; spare != was; {
		was = spare
		for i := range column {
			if s := &column[i]; spare > 0 && s.height < s.whole {
				s.height, spare = s.height+1, spare-1
			}
		}
	}
	column[len(column)-1].height += spare
}

// measure gives the heights at which a sheet shows all its changes and all its rows, up to a column.
func (m *Model) measure(at int, size paneSize) slot {
	const border = 2
	s := m.pane.sheets[at]
	if m.pane.view.files {
		return slot{at, size.height, size.height}
	}
	lines, first, last := 0, -1, 0
	for i, r := range m.rowsOf(s, size.textWidth()) {
		if r.Change != preview.Same && first < 0 {
			first = lines
		}
		if lines += len(m.rowText(s, i)); r.Change != preview.Same {
			last = lines
		}
		if last-first >= size.height || s.changes == 0 && lines >= size.height {
			break
		}
	}
	whole := clamp(lines+border, border+1, size.height)
	if first < 0 {
		return slot{at, whole, whole}
	}
	return slot{at, min(max(last-first+border, leastBox), whole), whole}
}
