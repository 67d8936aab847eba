// Package catalog knows the flags, config fields, gates, controllers and admission plugins
// of each Kubernetes minor.
package catalog

// Oldest is the first minor that the catalog describes.
const Oldest = 17

// Newest is the last minor that the catalog describes.
func Newest() int { return 37 }

// Patch is the patch that a bare minor stands for. An entry never changes.
func Patch(minor int) int { return patches[minor] }

var patches = map[int]int{
	6: 13, 7: 16, 8: 15, 9: 11, 10: 13, 11: 10, 12: 10, 13: 12, 14: 10, 15: 12, 16: 15,
	17: 17, 18: 20, 19: 16, 20: 15, 21: 14, 22: 17, 23: 17, 24: 17, 25: 16, 26: 15, 27: 16,
	28: 15, 29: 15, 30: 14, 31: 14, 32: 13, 33: 13, 34: 13, 35: 12, 36: 8, 37: 3,
}

// Component is what one program of one minor understands. It is shared and must not be changed.
// The lookup methods return nil for an unknown name, and all are safe on a nil Component.
type Component struct {
	Name  string
	Minor int
	// ConfigAPIVersions are the group/versions of its config file, the preferred one first.
	ConfigAPIVersions []string
	// The lists are sorted by name.
	Flags       []Flag
	Fields      []Field
	Gates       []Gate
	Controllers []Controller
	Plugins     []Plugin
}

// Flag is a command-line flag.
type Flag struct {
	Name string
	// Type is the flag library's name for it: bool, int32, duration, strings, stringArray, mapStringString...
	Type    string
	Default string
	Section string
	// Field is the path of its config field, or empty.
	Field      string
	Deprecated bool
	Hidden     bool
	// Unsure marks an entry of a minor without programs on which its neighbours disagree.
	Unsure bool
}

// Field is a field of a config file, by its dotted path. Structs are listed, and so are their members.
type Field struct {
	Path string
	Type FieldType
	// Default is the file's own default, spelt as the flag would spell it.
	Default string
	Flag    string
	// ZeroIsUnset is true if the program reads a zero or empty value here as "use the default".
	ZeroIsUnset bool
	Unsure      bool
}

// FieldType is the shape of a config field.
type FieldType string

// The shapes of config fields. Of an Objects or Free field, the members are not listed.
const (
	Bool      FieldType = "bool"
	Int       FieldType = "int"
	Float     FieldType = "float"
	String    FieldType = "string"
	Duration  FieldType = "duration"
	Quantity  FieldType = "quantity"
	Strings   FieldType = "strings"
	StringMap FieldType = "string-map"
	BoolMap   FieldType = "bool-map"
	Struct    FieldType = "struct"
	Objects   FieldType = "objects"
	Free      FieldType = "free"
)

// Gate is a feature gate.
type Gate struct {
	Name string
	// Stage is alpha, beta, ga or deprecated.
	Stage   string
	Default bool
	Locked  bool
	Unsure  bool
}

// Controller is one of the controller manager's loops.
type Controller struct {
	Name    string
	Aliases []string
	Off     bool
	Unsure  bool
}

// Plugin is an admission plugin.
type Plugin struct {
	Name   string
	On     bool
	Unsure bool
}

// For describes a component of a minor. A minor past the newest gets the newest's description.
// It returns nil below Oldest, and for a component that the catalog lacks.
func For(component string, minor int) *Component { return nil }

// Flag looks a flag up by its name, without dashes.
func (c *Component) Flag(name string) *Flag { return nil }

// Field looks a config field up by its path.
func (c *Component) Field(path string) *Field { return nil }

// Gate looks a feature gate up.
func (c *Component) Gate(name string) *Gate { return nil }

// Controller looks a controller up by its name or an alias.
func (c *Component) Controller(name string) *Controller { return nil }

// Plugin looks an admission plugin up.
func (c *Component) Plugin(name string) *Plugin { return nil }

// Kind is a kind of name in the catalog.
type Kind string

// The kinds of name.
const (
	FlagKind       Kind = "flag"
	FieldKind      Kind = "field"
	GateKind       Kind = "gate"
	ControllerKind Kind = "controller"
	PluginKind     Kind = "plugin"
)

// Span is the run of minors in which a name exists. Removed is the first minor without it, or 0.
type Span struct{ Added, Removed int }

// History says when a component had a name; false if it never did.
func History(component string, kind Kind, name string) (Span, bool) { return Span{}, false }
