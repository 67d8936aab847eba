package preview

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"

	"github.com/kubewiz/kubewiz/defaults/model"
)

// kitPanels gives the machines and each add-on a panel. Each row has its reason.
func kitPanels(before, after *model.KitPlan) []Panel {
	earlier, panels := kitValues(before), kitValues(after)
	for i := range panels {
		panel := &panels[i]
		var was []Row
		if at := slices.IndexFunc(earlier, func(p Panel) bool { return p.Title == panel.Title }); at >= 0 {
			was = earlier[at].Rows
			earlier = slices.Delete(earlier, at, at+1)
		} else {
			panel.Change = Added
		}
		panel.Rows = kitRows(was, panel.Rows)
	}
	for _, gone := range earlier {
		panels = append(panels, Panel{Title: gone.Title, Change: Removed, Rows: kitRows(gone.Rows, nil)})
	}
	return panels
}

// kitRows marks what differs between two lists of rows, and keeps their reasons.
func kitRows(before, after []Row) []Row {
	named := map[string]Row{}
	itemsOf := func(rows []Row) (list []item) {
		for _, row := range rows {
			list, named[row.Name] = append(list, item{row.Name, row.Value}), row
		}
		return list
	}
	rows := valueRows(itemsOf(before), itemsOf(after))
	for i := range rows {
		rows[i].Reason, rows[i].Input = named[rows[i].Name].Reason, named[rows[i].Name].Input
	}
	return rows
}

// kitValues lists the panels of a kit, without marks.
func kitValues(kit *model.KitPlan) []Panel {
	if kit == nil {
		return nil
	}
	var panels []Panel
	for _, addOn := range kit.AddOns {
		var rows []Row
		if chart := addOn.Chart; chart != nil {
			rows = append(rows, Row{Name: "chart", Value: chart.Name + " " + chart.Version, Reason: "pinned for the cluster's version, from " + chart.Repository})
		} else if addOn.Image != "" {
			rows = append(rows, Row{Name: "image", Value: addOn.Image, Reason: "runs as a static pod on each control-plane node"})
		}
		panels = append(panels, Panel{Title: addOn.Name, Rows: append(rows, plainRows("", addOn.Values)...)})
	}
	if len(kit.Machines) > 0 {
		panels = append(panels, Panel{Title: "machines", Rows: machineRows(kit.Machines)})
	}
	return panels
}

// machineRows lists the first pool's values, and of each other pool those that differ.
func machineRows(pools []model.Machines) []Row {
	rowsOf := func(m model.Machines) []Row {
		return slices.Concat(plainRows("package ", m.Packages), plainRows("containerd ", m.Runtime), plainRows("module ", m.Modules), plainRows("", m.Sysctls))
	}
	first := rowsOf(pools[0])
	rows := slices.Clone(first)
	for _, pool := range pools[1:] {
		if sameValues(pool.Packages, pools[0].Packages) && sameValues(pool.Runtime, pools[0].Runtime) &&
			sameValues(pool.Modules, pools[0].Modules) && sameValues(pool.Sysctls, pools[0].Sysctls) {
			continue
		}
		for _, row := range rowsOf(pool) {
			if !slices.Contains(first, row) {
				row.Name += " (" + pool.Pool + ")"
				rows = append(rows, row)
			}
		}
	}
	return rows
}

func sameValues(a, b []model.KitValue) bool {
	return slices.EqualFunc(a, b, func(x, y model.KitValue) bool { return x.Name == y.Name && reflect.DeepEqual(x.Value, y.Value) })
}

func plainRows(prefix string, values []model.KitValue) []Row {
	rows := make([]Row, len(values))
	for i, v := range values {
		text := fmt.Sprint(v.Value)
		if _, isText := v.Value.(string); !isText || text == "" {
			encoded, _ := json.Marshal(v.Value) // The types of a Tree always encode.
			text = string(encoded)
		}
		rows[i] = Row{Name: prefix + v.Name, Value: text, Reason: v.Reason, Input: v.Input}
	}
	return rows
}
