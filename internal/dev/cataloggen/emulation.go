package main

import (
	"fmt"
	"strconv"

	"github.com/kubewiz/kubewiz/internal/dev/programs"
)

// firstEmulated is the oldest minor that a later one can behave as.
const firstEmulated = 31

// emulations lists the gates that differ while the release behaves as an earlier minor.
// That minor's own gates will not do: a later release may date a gate differently, or have dropped it.
func (p *prober) emulations() []fact {
	var facts []fact
	own := p.gatesAs(p.Minor)
	for minor := max(firstEmulated, p.Minor-3); minor < p.Minor; minor++ {
		as, defaults := p.gatesAs(minor), map[string]bool{}
		for name := range p.gates {
			row := fact{"emulation", "gate", name, "absent"}
			if g := as[name]; g != nil {
				if defaults[name] = g.on; g.fact(name) == own[name].fact(name) {
					delete(defaults, name)
					continue
				}
				g.needs = nil
				row.details = g.fact(name).details
			}
			row.details = details("as="+strconv.Itoa(minor), row.details)
			facts = append(facts, row)
		}
		verdict := p.ask(question{component: programs.Scheduler, gates: defaults, args: []string{"--emulated-version=1." + strconv.Itoa(minor)}})
		if !verdict.Accepted {
			p.fail(fmt.Errorf("as 1.%d, the gates' defaults are refused: %s", minor, verdict.Reason))
		}
	}
	return facts
}
