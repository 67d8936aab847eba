package tui

import (
	"slices"
	"strconv"
	"strings"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/defaults/catalog"
	"github.com/kubewiz/kubewiz/preview"
	"github.com/kubewiz/kubewiz/wizard"
)

func (r *row) override() wizard.Override {
	item := ""
	if r.Kind == preview.ItemRow {
		item = r.Name
	}
	return wizard.OverrideOf(r.component, r.Setting, item)
}

func (m *Model) onSetting() bool {
	r := m.selected()
	return r != nil && r.Setting != nil
}

func (m *Model) onOverride() bool {
	return m.onSetting() && (m.selected().unset || m.selected().Setting.Source == defaults.FromUser || m.selected().problem != nil)
}

// editRow offers the row's value or, where there are only two, the other one.
func (m *Model) editRow(string) {
	r := m.selected()
	o, value := r.override(), r.Setting.Value
	switch o.Kind {
	case catalog.GateKind:
		value = r.Value
	case catalog.ControllerKind:
		value = strconv.FormatBool(!strings.HasPrefix(r.Name, "-"))
	case catalog.PluginKind:
		value = strconv.FormatBool(strings.HasPrefix(r.Setting.Flag, "enable"))
	}
	m.askOverride(o, value)
}

func (m *Model) askOverride(o wizard.Override, value string) {
	if other, twoWay := map[string]string{"true": "false", "false": "true"}[value]; twoWay {
		value = other
	}
	m.sync()
	m.pane.focused, m.pane.yaml = true, false
	m.pane.flags = m.pane.flags || m.wizard.Step() == wizard.Review
	p := &prompt{label: labelOf(o), input: newInput(value), whole: !strings.Contains(value, ","), about: summary(o, m.wizard.Plan().Version.Minor)}
	if other := ""; o.Pool != "" {
		p.widen = func() {
			o.Pool, other = other, o.Pool
			p.label = labelOf(o)
		}
	}
	m.askEdit(p, editing{
		edit: func(text string) wizard.Edit { return m.wizard.Override(o, text) },
		concerns: func(d defaults.Diagnostic) bool {
			at, _ := wizard.OverrideAt(d.Field)
			return at == o
		},
		show: func() { m.selectRow(o) },
	})
}

func labelOf(o wizard.Override) string {
	switch {
	case o.Component != defaults.Kubelet:
		return string(o.Component) + " " + o.Name
	case o.Pool == "":
		return o.Name + " for every pool"
	}
	return o.Name + " for pool " + o.Pool
}

// resetRow takes away the pool's override or, if it has none, the cluster's.
func (m *Model) resetRow(string) {
	r := m.selected()
	o, was := r.override(), m.wizard.Plan()
	for _, pool := range []string{o.Pool, ""} {
		for _, kind := range []catalog.Kind{o.Kind, catalog.FieldKind} {
			if m.wizard.Plan() == was {
				m.apply(wizard.Override{Component: o.Component, Pool: pool, Kind: kind, Name: o.Name}.Reset())
			}
		}
	}
	if m.wizard.Plan() == was {
		m.object(o.Name + " is not overridden here. i goes to the question that sets it.")
		return
	}
	m.selectRow(o)
	m.tell("Reset " + o.Name + ".")
}

// unsetRow removes a setting, or one item of a list.
func (m *Model) unsetRow(key string) {
	r := m.selected()
	o, name := wizard.OverrideOf(r.component, r.Setting, ""), r.Name
	if key == "X" {
		o.Pool = ""
	}
	if r.Setting.Source == "" || r.Change == preview.Removed {
		m.object(name + " is not set.")
		return
	}
	edit := o.Unset()
	rest := slices.DeleteFunc(catalog.Items(r.Setting.Value), func(item string) bool {
		return item == name || strings.HasPrefix(item, name+"=") || strings.HasPrefix(item, name+"<")
	})
	if r.Kind == preview.ItemRow && len(rest) > 0 {
		edit = m.wizard.Override(o, strings.Join(rest, ","))
	}
	if refusal := m.refusalOf(edit, o); refusal != "" {
		m.object(name + " cannot be unset: " + refusal)
		return
	}
	m.apply(edit)
	m.selectRow(o)
	if o.Pool == "" {
		m.tell("Unset " + name + ". r brings it back.")
	} else {
		m.tell("Unset " + name + " for pool " + o.Pool + ". X does so for every pool, and r brings it back.")
	}
}

// refusalOf says why an edit would leave a setting as it is, or is empty if it would not.
func (m *Model) refusalOf(edit wizard.Edit, o wizard.Override) string {
	tried, err := m.wizard.Try(edit)
	if err != nil {
		return err.Error()
	}
	r := m.selected()
	c := tried.Component(o.Component, r.component.Pool)
	if c == nil || c.Setting(o.Name) == nil || c.Setting(o.Name).Value != r.Setting.Value {
		return ""
	}
	if broken := wizard.Breaks(m.wizard.Plan(), tried); len(broken) > 0 {
		return broken[0].Message + "; " + broken[0].Fix
	}
	return c.Setting(o.Name).Reason
}

func (m *Model) explainRow(string) {
	o := m.selected().override()
	_, plan := m.shown()
	text, err := preview.Explain(preview.Topic{Component: o.Component, Name: o.Name, Pool: o.Pool, Plan: plan})
	if err != nil {
		m.object(err.Error())
		return
	}
	m.ShowText("Why", text)
}

func (m *Model) gotoInput(string) {
	switch r := m.selected(); {
	case r != nil && r.problem != nil:
		m.jump(r.problem.Field)
	case r != nil && r.Setting != nil && r.Setting.Input != "":
		m.jump(r.Setting.Input)
	default:
		m.object("No question decides this row.")
	}
}

// jump goes to the question that sets a path or, if none does, gives the path a field of its own.
func (m *Model) jump(path string) {
	asked := m.wizard.Jump(path)
	if m.sync(); asked {
		m.leavePane("")
		return
	}
	p := &prompt{label: path, input: newInput(m.wizard.Chosen(path)), about: "Leave it empty to take it out of the profile."}
	m.askEdit(p, editing{
		edit:     func(text string) wizard.Edit { return wizard.Set(path, text) },
		concerns: func(d defaults.Diagnostic) bool { return d.Field == path },
		show: func() {
			if o, isOverride := wizard.OverrideAt(path); isOverride {
				m.selectRow(o)
			}
		},
	})
}
