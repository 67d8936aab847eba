package wizard

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults"
)

// Option is one value that a question offers.
type Option struct {
	Value string
	// Note says in a few words what it is.
	Note    string
	Default bool
	// Refused is why it cannot be chosen, or empty.
	Refused string
}

// judgement names something that the engine was asked about a question.
type judgement struct {
	address, option string
	isDefault       bool
}

// Options lists what the question in hand offers. For a Search, typed text narrows the list and joins it.
// Values that were chosen are always among them.
func (w *Wizard) Options(typed string) []Option {
	q, _ := w.Current()
	var values []string
	switch q.Kind {
	case Choice:
		values = choices(q.address)
	case Search, Several:
		values = slices.Clone(q.offers(w.plan))
	default:
		return nil
	}
	for _, value := range splitList(q.Value) {
		if !slices.Contains(values, value) {
			values = slices.Insert(values, sortedPlace(q, values, value), value)
		}
	}
	if q.Kind == Search && q.Value == "" {
		values = slices.Insert(values, 0, "")
	}
	offered := values
	values = narrowed(q, values, strings.TrimSpace(typed))
	standard := w.Default()
	options := make([]Option, len(values))
	for i, value := range values {
		options[i] = Option{Value: value, Note: note(w.plan, q.field, value), Default: value == standard}
		if typed != "" && !slices.Contains(offered, value) {
			options[i].Note = "as typed"
		}
		if q.Kind == Choice && value != q.Value {
			options[i].Refused = w.refused(q, value)
		}
	}
	return options
}

// sortedPlace puts a chosen version in its order, and anything else first.
func sortedPlace(q Question, values []string, value string) int {
	version, err := defaults.ParseVersion(value)
	if q.field != versionField || err != nil {
		return 0
	}
	older := slices.IndexFunc(values, func(listed string) bool {
		other, _ := defaults.ParseVersion(listed)
		return cmp.Or(cmp.Compare(other.Minor, version.Minor), cmp.Compare(other.Patch, version.Patch)) < 0
	})
	if older < 0 {
		return len(values)
	}
	return older
}

func choices(address string) []string {
	blank := defaults.Profile{Pools: make([]defaults.Pool, 1)}
	if _, field, inPool := strings.Cut(address, "]."); inPool {
		address = "pools[#0]." + field
	}
	field, _ := fieldAt(&blank, address)
	return field.Interface().(interface{ Choices() []string }).Choices()
}

// narrowed keeps the values that hold the typed text, those that start with it first.
func narrowed(q Question, values []string, typed string) []string {
	if typed == "" {
		return values
	}
	var exact, starting, holding []string
	part := strings.ToLower(typed)
	if q.field == versionField {
		part = strings.TrimPrefix(part, "v")
	}
	for _, value := range values {
		switch lower := strings.ToLower(value); {
		case lower == part:
			exact = append(exact, value)
		case strings.HasPrefix(lower, part):
			starting = append(starting, value)
		case strings.Contains(lower, part):
			holding = append(holding, value)
		}
	}
	switch {
	case q.Kind != Search || len(exact) > 0:
		return slices.Concat(exact, starting, holding)
	case q.field == versionField && strings.Count(typed, ".") == 2 && !strings.HasSuffix(typed, "."):
		// 1.35.1 is a release, not the start of 1.35.12.
		return slices.Concat([]string{typed}, starting)
	}
	return slices.Concat(starting, holding, []string{typed})
}

// Default is the value that the question in hand has when it is not answered.
func (w *Wizard) Default() string {
	q, _ := w.Current()
	if !q.Chosen {
		return q.Value
	}
	key := judgement{address: q.address, isDefault: true}
	if _, known := w.judged[key]; !known {
		w.judged[key] = q.shown(w.probe(q, "", false))
	}
	return w.judged[key]
}

// refused says why an option cannot be chosen. Answers to later questions can allow an option, but never
// bar one: they are flagged in their turn, so that no answer locks the user out of an earlier choice.
func (w *Wizard) refused(q Question, option string) string {
	key := judgement{address: q.address, option: option}
	reason, known := w.judged[key]
	if !known {
		if reason = refusal(w.probe(q, option, true), q); reason != "" && refusal(w.probe(q, option, false), q) == "" {
			reason = ""
		}
		w.judged[key] = reason
	}
	return reason
}

// probe resolves with one answer changed and no pool but the open one, which keeps it quick.
func (w *Wizard) probe(q Question, value string, earlierOnly bool) *defaults.Plan {
	p, address := w.answers, q.address
	p.Pools = nil
	if w.pool != noPool {
		p.Pools, address = w.pools()[w.pool:w.pool+1], "pools[#0]."+q.field
	}
	p = p.Clone()
	if earlierOnly && w.pool == noPool {
		p.Components, p.CIDRs.Subnets, p.ControlPlane.Groups = defaults.Components{}, nil, nil
		at := slices.IndexFunc(clusterQuestions, func(s spec) bool { return s.field == q.field })
		for _, later := range clusterQuestions[at:] {
			field, _ := fieldAt(&p, later.field)
			field.SetZero()
		}
	}
	if err := Set(address, value)(&p); err != nil {
		return w.plan
	}
	return resolve(p)
}

// Alternative is another value for one of the answers that shape a cluster most.
type Alternative struct{ Title, Path, Value string }

// Alternatives lists the other versions, clouds, plugins and targets that the answers can be compared with.
func (w *Wizard) Alternatives() []Alternative {
	var list []Alternative
	add := func(title, path string, values []string) {
		for _, value := range values {
			if value != read(&w.plan.Effective, path) {
				list = append(list, Alternative{title, path, value})
			}
		}
	}
	add("version", versionField, releases(w.plan))
	add("cloud", "cloud.provider", defaults.Metal.Choices())
	add("plugin", "networking.plugin", defaults.Calico.Choices())
	add("target", "target", defaults.Kubeadm.Choices())
	return list
}
