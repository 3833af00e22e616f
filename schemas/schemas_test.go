package schemas

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"gopkg.in/yaml.v3"
)

func TestTheProjectsFilesFitTheirSchemas(t *testing.T) {
	for name, globs := range map[string][]string{
		"scenario":  {"../scenarios/*.yaml", "../scenarios/changes/*.yaml", "../cli/starter/scenarios/*.yaml", "../internal/input/scenario/testdata/*.yaml"},
		"inventory": {"../scenarios/inventories/*.yaml"},
		"bench":     {"../cli/starter/bench.yaml", "../internal/input/config/testdata/bench.yaml"},
	} {
		schema, err := jsonschema.NewCompiler().Compile(name + ".schema.json")
		if err != nil {
			t.Fatal(err)
		}
		for _, glob := range globs {
			files, _ := filepath.Glob(glob)
			if len(files) == 0 {
				t.Errorf("nothing matches %s", glob)
			}
			for _, file := range files {
				checkFile(t, schema, file)
			}
		}
	}
}

func checkFile(t *testing.T, schema *jsonschema.Schema, file string) {
	t.Helper()
	data, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	var document map[string]any
	if err := yaml.Unmarshal(data, &document); err != nil {
		t.Fatal(err)
	}
	if err := schema.Validate(document); err != nil {
		t.Errorf("%s: %v", file, err)
	}
	if document["misspelt"] = 1; schema.Validate(document) == nil {
		t.Errorf("%s: an unknown key fits the schema", file)
	}
}
