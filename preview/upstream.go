package preview

import (
	"slices"
	"strconv"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/defaults/catalog"
)

// Upstream lists what Kubernetes itself changes between the minors of two plans, whatever they set:
// the flags and gates that come and go, and the defaults that move.
func Upstream(before, after *defaults.Plan) []Panel {
	var panels []Panel
	add := func(title string, component defaults.ComponentName, list func(*catalog.Component) []item) {
		was, is := catalog.For(string(component), before.Version.Minor), catalog.For(string(component), after.Version.Minor)
		if was == nil || is == nil || was == is {
			return
		}
		rows := slices.DeleteFunc(valueRows(list(was), list(is)), func(row Row) bool { return !changed(row) })
		if len(rows) > 0 {
			panels = append(panels, Panel{Title: title, Rows: rows})
		}
	}
	for _, name := range defaults.APIServer.Choices() {
		add("upstream: "+name, defaults.ComponentName(name), flagDefaults)
	}
	add("upstream: feature gates", defaults.APIServer, gateDefaults)
	return panels
}

func flagDefaults(known *catalog.Component) []item {
	list := make([]item, len(known.Flags))
	for i, flag := range known.Flags {
		list[i] = item{flag.Name, flag.Default}
	}
	return list
}

func gateDefaults(known *catalog.Component) []item {
	list := make([]item, len(known.Gates))
	for i, gate := range known.Gates {
		list[i] = item{gate.Name, strconv.FormatBool(gate.Default)}
	}
	return list
}
