package main

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/txtar"
	"go.yaml.in/yaml/v3"
)

// Reference material beside the checkout. It may be absent.
const (
	sharedData  = "../shared/data"
	sharedCases = "../shared/cases"
)

// inputScenarios reads every test input of the checkout and of the reference material.
func inputScenarios() ([]scenario, error) {
	var all []scenario
	for _, root := range []string{".", sharedData, sharedCases} {
		if _, err := os.Stat(root); err != nil {
			fmt.Println("skipped: there is no", root)
			continue
		}
		files, err := readInputs(root)
		if err != nil {
			return nil, err
		}
		if root != sharedCases {
			all = append(all, fileScenarios(files)...)
			continue
		}
		cases, err := caseScenarios(files)
		if err != nil {
			return nil, err
		}
		all = append(all, cases...)
	}
	return all, nil
}

func readInputs(root string) (map[string]string, error) {
	files := map[string]string{}
	return files, fs.WalkDir(os.DirFS(root), ".", func(name string, _ fs.DirEntry, err error) error {
		isInput := slices.Contains([]string{".yaml", ".yml", ".json", ".txtar"}, path.Ext(name))
		if err != nil || !isInput || root == "." && !slices.Contains(strings.Split(name, "/"), "testdata") {
			return err
		}
		name = path.Join(root, name)
		content, err := os.ReadFile(name)
		files[name] = string(content)
		return err
	})
}

// fileScenarios gives a scenario for each archive, each file of the checkout, and each folder of reference data.
func fileScenarios(files map[string]string) []scenario {
	groups := map[string]map[string]string{}
	for name, content := range files {
		switch folder := path.Dir(name); {
		case path.Ext(name) == ".txtar":
			groups[name] = unpack(content)
		case !strings.HasPrefix(name, sharedData) || path.Ext(name) == ".json":
			groups[name] = map[string]string{path.Base(name): content}
		case groups[folder] == nil:
			groups[folder] = map[string]string{path.Base(name): content}
		default:
			groups[folder][path.Base(name)] = content
		}
	}
	var all []scenario
	for _, name := range slices.Sorted(maps.Keys(groups)) {
		all = append(all, readScenario("input/"+name, groups[name]))
		if path.Ext(name) != ".txtar" || len(groups[name]) == 1 {
			continue
		}
		for _, member := range slices.Sorted(maps.Keys(groups[name])) {
			all = append(all, scenario{"input/" + name + "/" + member, map[string]string{member: groups[name][member]},
				commands("check --json "+member, "import "+member, "upgrade --write --to 1.37 "+member)})
		}
	}
	return all
}

// unpack leaves out the files in which a test keeps what it expects.
func unpack(archive string) map[string]string {
	files := map[string]string{}
	for _, file := range txtar.Parse([]byte(archive)).Files {
		if fs.ValidPath(file.Name) && !strings.HasPrefix(file.Name, "want/") {
			files[file.Name] = string(file.Data)
		}
	}
	return files
}

// readScenario gives a folder of files to each command that reads existing configuration.
func readScenario(name string, files map[string]string) scenario {
	s := scenario{name: name, files: map[string]string{"other.yaml": minimalProfile}}
	for file, content := range files {
		s.files["in/"+file] = content
	}
	s.commands = commands("check in", "check in --json --cis --kubernetes-version 1.31.4", "import in", "diff in other.yaml",
		"upgrade in --to 1.34.3 --json", "upgrade in --to 1.37 --write")
	if len(files) != 1 {
		return s
	}
	for file, content := range files {
		if strings.Contains(content, "kubewiz/v1") {
			s.commands = append(commands("show --json in/"+file, "replay -o out in/"+file), s.commands...)
		}
	}
	return s
}

// sharedCase holds a profile to lay over a minimal one, a profile's text, or files.
type sharedCase struct {
	ID      string
	Profile fragment
	Text    string
	Files   map[string]string
}

func caseScenarios(files map[string]string) ([]scenario, error) {
	var all []scenario
	for _, name := range slices.Sorted(maps.Keys(files)) {
		var cases []sharedCase
		if err := yaml.Unmarshal([]byte(files[name]), &cases); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		for _, c := range cases {
			id := "case/" + path.Base(name) + "/" + c.ID
			switch {
			case c.Files != nil:
				all = append(all, readScenario(id, c.Files))
			case c.Text != "":
				all = append(all, scenario{id, map[string]string{"p.yaml": c.Text}, commands(showJSON, replayToFolder)})
			default:
				all = append(all, profileScenario(id, merged(minimal(), c.Profile), showJSON, replayToFolder))
			}
		}
	}
	return all, nil
}
