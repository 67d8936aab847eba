package check

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults/catalog"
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
	value, _ := numberOf(o.text(key))
	return value
}

// objects reads a field that is a list of objects.
func (r relations) objects(field string) []object {
	if s := r.Setting(field); s != nil {
		return seq.Map(itemsOf(s.Structured), asObject)
	}
	return nil
}

func hasRepeats(items []string) bool {
	return len(slices.Compact(slices.Sorted(slices.Values(items)))) < len(items)
}

// memberBounds go by the end of a member's path. What is not listed may be any number.
var memberBounds = map[string]bounds{
	"[].percentageOfNodesToScore":       percentage,
	".args.bindingTimeout":              fromOne,
	".args.bindTimeoutSeconds":          notNegative,
	".args.filterTimeout":               notNegative,
	".args.hardPodAffinityWeight":       percentage,
	".args.minCandidateNodesAbsolute":   notNegative,
	".args.minCandidateNodesPercentage": percentage,
	".resources[].weight":               percentage,
	".shape[].score":                    {most: 10},
	".shape[].utilization":              percentage,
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
		checkLeaf(c, field, value, input)
	}
}

// checkLeaf also minds a value's YAML type, since a list of objects is written as it was given.
func checkLeaf(c *engine.Component, field *catalog.Field, value any, input string) {
	text, ok := engine.FlagText(field, value)
	_, isText := value.(string)
	items, isList := value.([]any)
	switch {
	case !ok || field.Type == catalog.Strings && !isList:
		c.RefuseShape(field, value, input)
	case !checkForm(c, field.Path, text, input, fieldForm(field)):
	case isText && (field.Type == catalog.Int || field.Type == catalog.Bool):
		c.Fail(model.CodeInvalidValue, input, fmt.Sprintf("%s of %s cannot be the text %q", field.Path, c.Name, text), "write it without quotes")
	case field.Type == catalog.String && !isText || slices.ContainsFunc(items, func(item any) bool { _, is := item.(string); return !is }):
		c.Fail(model.CodeInvalidValue, input, fmt.Sprintf("%s of %s takes text, and %s is none", field.Path, c.Name, text), "put it in quotes")
	}
	for end, b := range memberBounds {
		if number, ok := numberOf(text); ok && strings.HasSuffix(field.Path, end) && !b.hold(number) {
			c.Fail(model.CodeOutOfBounds, input, fmt.Sprintf("%s of %s cannot be %s", field.Path, c.Name, text), "give "+b.describe(string(field.Type)))
		}
	}
}
