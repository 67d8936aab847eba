package profile

import (
	"reflect"

	"github.com/kubewiz/kubewiz/defaults"
)

// Schema is the part of JSON Schema, draft 7, that a profile needs.
type Schema struct {
	Dialect              string             `json:"$schema,omitempty"`
	Title                string             `json:"title,omitempty"`
	Description          string             `json:"description,omitempty"`
	Type                 []string           `json:"type,omitempty"`
	Enum                 []string           `json:"enum,omitempty"`
	Required             []string           `json:"required,omitempty"`
	Properties           map[string]*Schema `json:"properties,omitempty"`
	PatternProperties    map[string]*Schema `json:"patternProperties,omitempty"`
	AdditionalProperties any                `json:"additionalProperties,omitempty"`
	Items                *Schema            `json:"items,omitempty"`
	If                   *Schema            `json:"if,omitempty"`
	Else                 *Schema            `json:"else,omitempty"`
	MaxItems             int                `json:"maxItems,omitempty"`
}

// JSONSchema describes a profile for editors. It holds to the plain spelling of each value, and so is
// stricter than the reader, which also takes AWS for aws and "3" for 3.
func JSONSchema() *Schema {
	schema := schemaOf(profileType)
	schema.Dialect, schema.Title = "http://json-schema.org/draft-07/schema#", "kubewiz profile"
	schema.Type = []string{"object"}
	// A profile that extends another may leave anything to it.
	schema.If = &Schema{Required: []string{extendsKey}}
	schema.Else = &Schema{
		Required:   []string{"name", "kubernetesVersion", "networking"},
		Properties: map[string]*Schema{"networking": {Type: []string{"object"}, Required: []string{"plugin"}}},
	}
	pools := schema.Properties[poolsKey]
	pools.Items.Properties[patchKey] = &Schema{Description: "Takes out a pool of a base.", Enum: []string{deletePatch}}
	schema.Properties["apiVersion"].Enum = []string{defaults.APIVersion}
	schema.Properties[schemaKey] = &Schema{Description: "Where editors find this schema."}
	schema.PatternProperties = map[string]*Schema{"^" + anchorsPrefix: {Description: "A place to define anchors."}}
	return schema
}

func schemaOf(t reflect.Type) *Schema {
	switch t.Kind() {
	case reflect.Struct:
		schema := &Schema{Type: []string{"object", "null"}, Properties: map[string]*Schema{}, AdditionalProperties: false}
		for i, key := range keysOf(t) {
			schema.Properties[key] = schemaOf(t.Field(i).Type)
			schema.Properties[key].Description = t.Field(i).Tag.Get("doc")
		}
		return schema
	case reflect.Map:
		schema := &Schema{Type: []string{"object", "null"}}
		if t != treeType {
			schema.AdditionalProperties = schemaOf(t.Elem())
		}
		return schema
	case reflect.Slice:
		// A list may be written as one value.
		schema := schemaOf(t.Elem())
		schema.Type, schema.Items = append(schema.Type, "array"), schemaOf(t.Elem())
		if isSectionList(t) {
			schema.MaxItems = MaxPools
		}
		return schema
	case reflect.Pointer:
		return schemaOf(t.Elem())
	case reflect.Bool:
		return &Schema{Type: []string{"boolean", "null"}}
	case reflect.Int:
		return &Schema{Type: []string{"integer", "null"}}
	}
	if choices := choicesOf(t); choices != nil {
		return &Schema{Type: []string{"string"}, Enum: choices}
	}
	// To an editor, an unquoted 1.30 is a number.
	return &Schema{Type: []string{"string", "number", "boolean", "null"}}
}
