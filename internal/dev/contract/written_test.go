package contract

import (
	"cmp"
	"flag"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/defaults/catalog"
	"github.com/kubewiz/kubewiz/internal/profile"
)

// onlyKeptClearOf is the one field that is there to be checked against, and never to be written.
const onlyKeptClearOf = "cidrs.reserved"

func TestEachFieldIsWrittenOrReported(t *testing.T) {
	forEachTarget(t, func(t *testing.T, target string) {
		silent := breaches{}
		for _, tr := range fieldTrials(t) {
			without, given := tr.profiles(t, target)
			before, after := build(t, without), build(t, given)
			isDefault := reflect.DeepEqual(with(t, before.plan.Effective, tr.assignment()), before.plan.Effective)
			isWritten := !maps.Equal(before.files, after.files) || !slices.Equal(before.steps, after.steps)
			if !isDefault && !isWritten && !after.reports(tr.field, before) && !after.reports(namedPath(tr, given), before) {
				silent[tr.field] = tr.assignment() + " changes no file and no step, and nothing is said"
			}
		}
		delete(silent, onlyKeptClearOf)
		silent.expect(t, target, fieldIsWritten)
	})
}

// namedPath spells a trial's path as a diagnostic does, with the name of the list's first item.
func namedPath(tr trial, p defaults.Profile) string {
	if len(p.Pools) == 0 {
		return tr.path
	}
	return strings.Replace(tr.path, "pools[0]", "pools["+p.Pools[0].Name+"]", 1)
}

// A refusal meets the contract, so a sample that every target refuses would test nothing.
func TestSomeTargetAcceptsEachSample(t *testing.T) {
	accepted := map[string]bool{}
	for _, tr := range fieldTrials(t) {
		accepted[tr.field] = accepted[tr.field] || slices.ContainsFunc(defaults.Target("").Choices(), func(target string) bool {
			_, p := tr.profiles(t, target)
			plan := defaults.Resolve(p)
			return !plan.HasErrors()
		})
	}
	for field, ok := range accepted {
		if !ok {
			t.Errorf("every target refuses the sample of %s", field)
		}
	}
}

// override is a flag, a gate, a config field or an unset of one component.
type override struct {
	kind, name, value string
	// mark is text that the files must hold, if the value is one that cannot be there by chance.
	mark string
}

func (o override) path(place string) string {
	if o.kind == "unset" {
		return place + ".unset"
	}
	return place + "." + o.kind + "[" + o.name + "]"
}

// otherValue gives a value of the type that is not the present one. It is empty for a type that takes more thought.
func otherValue(valueType, now string) (value, mark string) {
	switch valueType {
	case "bool":
		return strconv.FormatBool(now != "true"), ""
	case "int", "int32", "int64", "uint", "uint32", "Level":
		return "4321", "4321"
	case "duration":
		return "47s", "47s"
	case "string", "strings", "stringArray":
		return "/srv/marked", "/srv/marked"
	}
	return "", ""
}

var overridesPerKind = flag.Int("overrides", 8, "how many flags, gates and config fields to draw for each component and pool")

// drawOverrides unsets each of the component's settings, and draws the rest from the catalog.
func drawOverrides(random *rand.Rand, c *defaults.Component) []override {
	known := catalog.For(string(c.Name), minor)
	if c.Name == defaults.CloudControllerManager { // The catalog does not know it.
		return []override{{"flags", "concurrent-service-syncs", "4321", "4321"}, {"featureGates", "ComponentFlagz", "true", "ComponentFlagz"}, {"config", "a", "4321", "4321"}}
	}
	now := func(name, otherwise string) string {
		if s := c.Setting(name); s != nil {
			return s.Value
		}
		return otherwise
	}
	var flags, gates, fields, unsets []override
	for _, f := range known.Flags {
		value, mark := otherValue(f.Type, now(f.Name, known.Default(f.Name, c.ConfigAPIVersion != "")))
		flags = append(flags, override{"flags", f.Name, value, mark})
	}
	for _, gate := range known.Gates {
		isOn := gate.Default || slices.Contains(catalog.Items(now("feature-gates", "")), gate.Name+"=true")
		gates = append(gates, override{"featureGates", gate.Name, strconv.FormatBool(!isOn), gate.Name})
	}
	for _, field := range known.Fields {
		value, mark := otherValue(string(field.Type), now(field.Path, field.Default))
		fields = append(fields, override{"config", field.Path, value, mark})
	}
	for _, s := range c.Settings {
		unsets = append(unsets, override{"unset", s.Name(), s.Name(), ""})
	}
	drawn := unsets
	for _, list := range [][]override{flags, gates, fields} {
		list = slices.DeleteFunc(list, func(o override) bool { return o.value == "" })
		random.Shuffle(len(list), func(i, j int) { list[i], list[j] = list[j], list[i] })
		drawn = append(drawn, list[:min(len(list), *overridesPerKind)]...)
	}
	return drawn
}

// componentAt gives the component that the overrides at a path are for, or nil.
func componentAt(plan *defaults.Plan, place string) *defaults.Component {
	name := defaults.ComponentName(cmp.Or(profile.ComponentOf(place), string(defaults.Kubelet)))
	switch {
	case name != defaults.Kubelet:
		return plan.WithEtcd().Component(name, "")
	case related(place, "controlPlane"):
		return plan.Component(name, defaults.ControlPlanePool)
	}
	return plan.Component(name, "workers")
}

func TestEachOverrideIsWrittenOrReported(t *testing.T) {
	forEachTarget(t, func(t *testing.T, target string) {
		silent, written := breaches{}, 0
		random := rand.New(rand.NewPCG(7, 1))
		before := build(t, with(t, start(t, target, defaults.AWS), "pools=[{name: workers}, {name: others}]"))
		for _, field := range overridePlaces() {
			place := strings.Replace(field, "[]", "[workers]", 1)
			c := componentAt(&before.plan, place)
			if c == nil {
				c = &defaults.Component{Name: defaults.ComponentName(profile.ComponentOf(place))}
			}
			for _, o := range drawOverrides(random, c) {
				after := build(t, with(t, before.profile, o.path(place)+"="+o.value))
				switch all := strings.Join(slices.AppendSeq(after.steps, maps.Values(after.files)), "\n"); {
				case after.reports(place, before):
				case strings.Contains(all, o.mark) && (o.mark != "" || !maps.Equal(before.files, after.files)):
					written++
				default:
					silent[field+"."+o.kind+"["+o.name+"]"] = "it is in no file and no step, and nothing is said"
				}
			}
		}
		if written == 0 {
			t.Error("no override was written")
		}
		silent.expect(t, target, overrideIsWritten)
	})
}
