package profile

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"sigs.k8s.io/yaml"

	"github.com/kubewiz/kubewiz/internal/dev/testkit"
)

func TestSchemaTakesExamplesAndRefusesMistakes(t *testing.T) {
	parse := func(text []byte, err error) any {
		t.Helper()
		testkit.Must(t, err)
		value, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
		testkit.Must(t, err)
		return value
	}
	compiler := jsonschema.NewCompiler()
	testkit.Must(t, compiler.AddResource("profile.json", parse(json.Marshal(JSONSchema()))))
	schema, err := compiler.Compile("profile.json")
	testkit.Must(t, err)
	validate := func(text string) error { return schema.Validate(parse(yaml.YAMLToJSON([]byte(text)))) }

	for _, file := range append(testkit.Glob(t, "../../examples/*.yaml"), "testdata/v1.yaml") {
		if err := validate(string(testkit.Read(t, file))); err != nil {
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
