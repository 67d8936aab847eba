package check

import (
	"maps"
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults/catalog"
	"github.com/kubewiz/kubewiz/defaults/internal/check/forms"
	"github.com/kubewiz/kubewiz/defaults/internal/engine"
	"github.com/kubewiz/kubewiz/defaults/internal/seq"
	"github.com/kubewiz/kubewiz/defaults/model"
)

// object is a map inside a config file. What has the wrong shape reads as absent, since checkMember reports it.
type object model.Tree

func asObject(value any) object {
	members, _ := value.(model.Tree)
	return members
}

func itemsOf(value any) []any {
	items, _ := value.([]any)
	return items
}

func (o object) has(key string) bool         { return o[key] != nil }
func (o object) text(key string) string      { return engine.ValueText(o[key]) }
func (o object) texts(key string) []string   { return seq.Map(itemsOf(o[key]), engine.ValueText) }
func (o object) object(key string) object    { return asObject(o[key]) }
func (o object) objects(key string) []object { return seq.Map(itemsOf(o[key]), asObject) }

// number is 0 for what is absent.
func (o object) number(key string) float64 {
	value, _ := forms.Number(o.text(key))
	return value
}

// objects reads a field that is a list of objects.
func (r relations) objects(field string) []object {
	if s := r.Setting(field); s != nil {
		return seq.Map(itemsOf(s.Structured), asObject)
	}
	return nil
}

func checkValues(ck *Checker, c *engine.Component) {
	for i := range c.Settings {
		s := &c.Settings[i]
		items, isList := s.Structured.([]any)
		switch {
		case s.Source != model.FromUser:
		case s.Via == model.ViaFlag && strings.Contains(s.Value, "$("): // a pod's own variables, as in $(POD_IP), are filled in when it starts
		case isList && s.Shape == catalog.Objects:
			checkMembers(ck, c, s.Field, items, s.Input)
		default:
			forms.Check(c, s)
		}
	}
}

// checkMembers holds each object of a list against the fields that the catalog lists for it.
func checkMembers(ck *Checker, c *engine.Component, path string, items []any, input string) {
	for _, item := range items {
		checkMember(ck, c, &catalog.Field{Path: path + "[]", Type: catalog.Struct}, item, input)
	}
}

func checkMember(ck *Checker, c *engine.Component, field *catalog.Field, value any, input string) {
	members, isMap := value.(model.Tree)
	items, isList := value.([]any)
	switch {
	case value == nil || field.Type == catalog.Free:
	case field.Type == catalog.Objects && isList:
		checkMembers(ck, c, field.Path, items, input)
	case field.Type == catalog.Struct && isMap:
		for _, key := range slices.Sorted(maps.Keys(members)) {
			if member := c.Spec.Field(field.Path + "." + key); member != nil {
				checkMember(ck, c, member, members[key], input)
			} else {
				absentField(ck, c, field.Path+"."+key, input)
			}
		}
	default:
		forms.CheckMember(c, field, value, input)
	}
}
