package profile

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"sigs.k8s.io/yaml"
)

func TestSchemaTakesExamplesAndRefusesMistakes(t *testing.T) {
	parse := func(text []byte, err error) any {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		value, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("profile.json", parse(json.Marshal(JSONSchema()))); err != nil {
		t.Fatal(err)
	}
	schema, err := compiler.Compile("profile.json")
	if err != nil {
		t.Fatal(err)
	}
	validate := func(text string) error { return schema.Validate(parse(yaml.YAMLToJSON([]byte(text)))) }

	examples, _ := filepath.Glob("../../examples/*.yaml")
	if len(examples) == 0 {
		t.Fatal("there are no examples")
	}
	for _, file := range append(examples, "testdata/v1.yaml") {
		if err := validate(readFile(t, file)); err != nil {
			t.Errorf("%s: %v", file, err)
		}
	}
	if err := validate(handWritten + "networking: {plugin: cilium}"); err != nil {
		t.Errorf("anchors, 1.30 and one value for a list: %v", err)
	}
	for _, bad := range []string{
		"name: a", strings.Replace(minimal, "v1", "v2", 1), minimal + "typo: 1", minimal + "target: helm", minimal + "cloud: aws",
		minimal + "pools: [{max: many}]", minimal + "pools: [{typo: 1}]", minimal + "pools: {typo: 1}",
		minimal + "components: {kubelet: {featureGates: {A: 1}}}", minimal + "components: {kubelet: {flags: {a: {b: c}}}}",
	} {
		if validate(bad) == nil {
			t.Errorf("the schema takes:\n%s", bad)
		}
	}
}
