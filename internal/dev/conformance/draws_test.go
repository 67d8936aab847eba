//go:build conformance

package conformance

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/defaults/catalog"
	"github.com/kubewiz/kubewiz/internal/dev/programs"
	"github.com/kubewiz/kubewiz/internal/dev/testkit"
)

// A draw is one override, chosen at random.
type draw struct {
	kind catalog.Kind
	name string
	// value is as YAML gives it.
	value any
}

func (d draw) String() string { return fmt.Sprintf("%s=%v", d.name, d.value) }

func (d draw) applyTo(o *defaults.Overrides) {
	switch d.kind {
	case catalog.GateKind:
		o.FeatureGates[d.name] = d.value == true
	case catalog.FieldKind:
		testkit.Put(o.Config, d.name, d.value)
	default:
		items, repeated := d.value.([]any)
		if !repeated {
			items = []any{d.value}
		}
		o.Flags[d.name] = nil
		for _, item := range items {
			o.Flags[d.name] = append(o.Flags[d.name], fmt.Sprint(item))
		}
	}
}

// valueTable holds the patterns of testdata/values.txt, by flag, field or list.
type valueTable map[string]string

func readValues(t *testing.T) valueTable {
	t.Helper()
	table := valueTable{}
	for line := range strings.Lines(string(testkit.Read(t, "testdata/values.txt"))) {
		if names, pattern, found := strings.Cut(strings.TrimSpace(line), "\t"); found {
			for name := range strings.FieldsSeq(names) {
				table[name] = pattern
			}
		}
	}
	return table
}

// dealer draws overrides for one component of one release.
type dealer struct {
	*rand.Rand
	t      *testing.T
	values valueTable
	spec   *catalog.Component
}

// undrawn matches the flags and fields whose effect rests on a file, a server or a machine that a trial does not have.
// Gates are drawn one by one.
var undrawn = regexp.MustCompile(`(?i)file$|config$|config-to$|-dir$|path$|filepath|manifest$|endpoint$|url$|^version$|^help$|^feature-?gates$|^master$|` +
	`^etcd-servers|^kubelet-c(lient|ertificate)|^tls-sni|^advertise-address$|^node-ip$|^containerd$|^resolv|^external-cloud|^storage-driver|^cleanup$|` +
	`^discovery($|-[^f])|^name$|^initial-cluster$|peer-urls$|tracing-address$|mlock$|^singleProcessOOMKill$`)

func (d dealer) pattern(name string) string {
	return cmp.Or(d.values[d.spec.Name+"/"+name], d.values[name])
}

func (d dealer) draw() draw {
	for {
		var name, valueType string
		kind := catalog.FlagKind
		switch roll := d.IntN(100); {
		case roll < 25 && len(d.spec.Gates) > 0:
			gate := pick(d, d.spec.Gates)
			return draw{catalog.GateKind, gate.Name, gate.Default == (d.IntN(5) == 0)}
		case roll < 27 && len(d.spec.Gates) > 0:
			return draw{catalog.GateKind, pick(d, []string{"AllAlpha", "AllBeta"}), d.IntN(2) == 0}
		case roll < 45 && d.spec.Name == programs.Scheduler:
			kind, name = catalog.FieldKind, pick(d, []string{"profiles", "profiles", "profiles", "extenders"})
		case roll < 35 && d.spec.Name == programs.APIServer:
			name = pick(d, []string{"runtime-config", "runtime-config", "emulated-version"})
		case roll < 55 && len(d.spec.Fields) > 0:
			field := pick(d, d.spec.Fields)
			if field.Flag != "" && d.pattern(field.Flag) != "" || field.Type == catalog.Struct {
				continue
			}
			kind, name, valueType = catalog.FieldKind, field.Path, string(field.Type)
		default:
			flag := pick(d, d.spec.Flags)
			name, valueType = flag.Name, flag.Type
		}
		pattern := d.pattern(name)
		if pattern == "" && undrawn.MatchString(name) {
			continue
		}
		text := d.expand(cmp.Or(pattern, patternOfType(valueType)))
		return draw{kind, name, testkit.Trees(d.t, []byte("value: "+text))[0]["value"]}
	}
}

func patternOfType(name string) string {
	switch strings.TrimRight(strings.TrimPrefix(name, "u"), "2346") {
	case "bool":
		return "$BOOL"
	case "int", "Level":
		return "$COUNT"
	case "float":
		return "$FRACTION"
	case "duration":
		return "$PERIOD"
	case "quantity":
		return "$AMOUNT"
	}
	return "$TEXT"
}

func pick[T any](d dealer, among []T) T { return among[d.IntN(len(among))] }

var (
	innermostChoice = regexp.MustCompile(`<[^<>]*>`)
	listName        = regexp.MustCompile(`\$[A-Z]+`)
)

// expand makes each choice of a pattern, and then fills in the lists that are left.
func (d dealer) expand(pattern string) string {
	for innermostChoice.MatchString(pattern) {
		pattern = innermostChoice.ReplaceAllStringFunc(pattern, func(choice string) string {
			return pick(d, strings.Split(choice[1:len(choice)-1], "|"))
		})
	}
	// A word keeps its quotes only where it is not inside others.
	var text string
	for listName.MatchString(pattern) {
		at := listName.FindStringIndex(pattern)
		text += pattern[:at[0]]
		word := d.word(pattern[at[0]:at[1]])
		if strings.Count(text, `"`)%2 == 1 || strings.HasPrefix(pattern[at[1]:], "=") {
			word = strings.Trim(word, `"`)
		}
		text, pattern = text+word, pattern[at[1]:]
	}
	return text + pattern
}

// word takes the catalog's names from a neighbouring minor now and then.
func (d dealer) word(list string) string {
	minor := d.spec.Minor
	near := catalog.For(d.spec.Name, max(catalog.OldestInDepth, minor+pick(d, []int{0, 0, 0, 0, -1, 1})))
	switch list {
	case "$MINOR":
		return fmt.Sprint("1.", minor-d.IntN(5))
	case "$API":
		return pick(d, near.Names(catalog.APIKind))
	case "$ADMISSION":
		return pick(d, near.Names(catalog.PluginKind))
	case "$CONTROLLER":
		return pick(d, near.Names(catalog.ControllerKind))
	case "$SCHEDULING":
		return pick(d, near.Names(catalog.SchedulerPluginKind))
	case "$POINT":
		var points []string
		for _, plugin := range near.Names(catalog.SchedulerPluginKind) {
			own, _ := near.ExtensionPoints(plugin)
			points = append(points, own...)
		}
		return pick(d, slices.Concat(points, []string{"permit", "postBind"}))
	}
	return d.expand(d.values[list])
}
