package forms

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults/catalog"
	"github.com/kubewiz/kubewiz/defaults/internal/engine"
	"github.com/kubewiz/kubewiz/defaults/model"
)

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

// CheckMember also minds a value's YAML type, since a list of objects is written as it was given.
func CheckMember(c *engine.Component, field *catalog.Field, value any, input string) {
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
		if number, ok := Number(text); ok && strings.HasSuffix(field.Path, end) && !b.hold(number) {
			c.Fail(model.CodeOutOfBounds, input, fmt.Sprintf("%s of %s cannot be %s", field.Path, c.Name, text), "give "+b.describe(string(field.Type)))
		}
	}
}
