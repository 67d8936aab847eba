package catalog

import (
	"math"
	"slices"
	"strings"
	"sync"
)

// apiKind is the row whose name lists a component's config API versions.
const apiKind Kind = "api"

var components = []string{"kube-apiserver", "kube-controller-manager", "kube-scheduler", "kubelet", "kube-proxy"}

var described = struct {
	sync.Mutex
	minors map[int][]Component
}{minors: map[int][]Component{}}

// For describes a component of a minor. A minor past the newest gets the newest's description.
// It returns nil below Oldest, and for a component that the catalog lacks.
func For(component string, minor int) *Component {
	i := slices.Index(components, component)
	if minor < Oldest || i < 0 {
		return nil
	}
	minor = min(minor, Newest())
	described.Lock()
	defer described.Unlock()
	if described.minors[minor] == nil {
		described.minors[minor] = load(minor)
	}
	return &described.minors[minor][i]
}

// load describes all components of a minor at once, since they share the long table of gates.
func load(minor int) []Component {
	var gates Component
	lacking := map[string][]string{}
	for r := range rows("gates") {
		if r.covers(minor) {
			gates.add(r)
			for _, component := range r.list("lacking") {
				lacking[component] = append(lacking[component], r.name)
			}
		}
	}
	all := make([]Component, len(components))
	for i, name := range components {
		c := &all[i]
		*c = Component{Name: name, Minor: minor, Gates: gates.Gates}
		if unknown := lacking[name]; unknown != nil {
			c.Gates = slices.DeleteFunc(slices.Clone(c.Gates), func(g Gate) bool { return slices.Contains(unknown, g.Name) })
		}
		for r := range rows(name) {
			if r.covers(minor) {
				c.add(r)
			}
		}
		if name == "kubelet" {
			c.index()
		}
		for _, flag := range c.Flags {
			if field := c.Field(flag.Field); field != nil {
				field.Flag = flag.Name
			}
		}
	}
	return all
}

func (c *Component) index() {
	c.flagIndex, c.fieldIndex = make(map[string]*Flag, len(c.Flags)), make(map[string]*Field, len(c.Fields)+len(c.members))
	for i := range c.Flags {
		c.flagIndex[c.Flags[i].Name] = &c.Flags[i]
	}
	for _, fields := range [][]Field{c.Fields, c.members} {
		for i := range fields {
			c.fieldIndex[fields[i].Path] = &fields[i]
		}
	}
}

func (c *Component) add(r row) {
	switch r.kind {
	case apiKind:
		c.ConfigAPIVersions = strings.Split(r.name, ",")
	case FlagKind:
		c.Flags = append(c.Flags, Flag{
			Name: r.name, Type: r.get("type"), Default: r.get("default"), Section: r.get("section"), Field: r.get("field"),
			Deprecated: r.has("deprecated"), Hidden: r.has("hidden"), Unsure: r.has("unsure"),
		})
	case FieldKind:
		field := Field{
			Path: r.name, Type: FieldType(r.get("type")), Width: r.get("width"),
			Default: r.get("default"), ZeroIsUnset: r.has("zero-is-unset"),
		}
		if strings.Contains(r.name, "[]") {
			c.members = append(c.members, field)
		} else {
			c.Fields = append(c.Fields, field)
		}
	case GateKind:
		c.Gates = append(c.Gates, Gate{
			Name: r.name, Stage: r.get("stage"), Default: r.has("on"), Locked: r.has("locked"), Needs: r.list("needs"),
		})
	case ControllerKind:
		c.Controllers = append(c.Controllers, Controller{
			Name: r.name, Aliases: r.list("aliases"), Off: r.has("off"), Unsure: r.has("unsure"),
		})
	case PluginKind:
		c.Plugins = append(c.Plugins, Plugin{Name: r.name, On: r.has("on"), Unsure: r.has("unsure")})
	}
}

// Span is the run of minors in which a name exists. Removed is the first minor without it, or 0.
// Added is Oldest for a name that is older than the catalog.
type Span struct{ Added, Removed int }

type entry struct {
	kind Kind
	name string
}

var histories = struct {
	sync.Mutex
	spans map[string]map[entry]Span
}{spans: map[string]map[entry]Span{}}

// History says when a component had a name; false if it never did.
// A name that went and came back is given from its first minor to its last.
func History(component string, kind Kind, name string) (Span, bool) {
	if !slices.Contains(components, component) {
		return Span{}, false
	}
	histories.Lock()
	defer histories.Unlock()
	if histories.spans[component] == nil {
		histories.spans[component] = loadHistory(component)
	}
	span, found := histories.spans[component][entry{kind, name}]
	return span, found
}

func loadHistory(component string) map[entry]Span {
	spans := make(map[entry]Span, 1024)
	widen := func(e entry, first, last int) {
		span, known := spans[e]
		if !known || first < span.Added {
			span.Added = first
		}
		if last == math.MaxInt {
			span.Removed = 0
		} else if !known || span.Removed != 0 {
			span.Removed = max(span.Removed, last+1)
		}
		spans[e] = span
	}
	for _, table := range []string{component, "gates"} {
		for r := range rows(table) {
			if slices.Contains(r.list("lacking"), component) {
				continue
			}
			for first, last := range r.runs {
				widen(entry{r.kind, r.name}, first, last)
				for _, alias := range r.list("aliases") {
					widen(entry{r.kind, alias}, first, last)
				}
			}
		}
	}
	return spans
}
