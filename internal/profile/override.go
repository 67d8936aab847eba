package profile

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/defaults/catalog"
	"github.com/kubewiz/kubewiz/defaults/model"
)

const (
	// codeEnvironment: A KUBEWIZ_ variable changed the profile, or looks like a misspelling of one that would.
	codeEnvironment defaults.Code = "environment"
	// codeSetAdds: A --set named a pool, subnet or group that the profile lacks, and so added it.
	codeSetAdds defaults.Code = "set-adds"
)

const (
	variablePrefix = "KUBEWIZ_"
	setSource      = "--set"
)

// Override lays the KUBEWIZ_ variables among environ over the profile, and then each PATH=VALUE of sets.
// Its notes say what the user may not expect, such as all that the environment changed. An error means
// that an override itself is wrong.
func (d *Document) Override(environ, sets []string) (notes []defaults.Diagnostic, err error) {
	for _, variable := range slices.Sorted(slices.Values(environ)) {
		name, value, _ := strings.Cut(variable, "=")
		if !strings.HasPrefix(name, variablePrefix) || value == "" {
			continue
		}
		path, near := fieldOfVariable(name)
		if near != "" {
			notes = append(notes, defaults.Diagnostic{Severity: defaults.Warning, Code: codeEnvironment, File: name,
				Message: "no field has this variable, so it is ignored", Fix: "did you mean " + variablePrefix + near + "?"})
		}
		if path == "" {
			continue
		}
		if _, err := d.apply(name, path, value); err != nil {
			return notes, fmt.Errorf("%s: %w", name, err)
		}
		d.temporary = append(d.temporary, path)
		notes = append(notes, defaults.Diagnostic{Severity: defaults.Note, Code: codeEnvironment, File: name, Field: path,
			Message: "the environment sets it to " + value})
	}
	for _, assignment := range sets {
		path, value, ok := CutAssignment(assignment)
		if !ok {
			return notes, fmt.Errorf("--set %s: expected PATH=VALUE, as in cloud.provider=aws or 'pools[gpu].max=4'", assignment)
		}
		added, err := d.apply(setSource, path, value)
		if err != nil {
			return notes, fmt.Errorf("--set %s: %w", assignment, err)
		}
		if added != "" {
			notes = append(notes, defaults.Diagnostic{Severity: defaults.Note, Code: codeSetAdds, File: setSource, Field: added,
				Message: "the profile does not list this one, so it is added"})
		}
		d.temporary = slices.DeleteFunc(d.temporary, func(fromVariable string) bool { return model.Within(fromVariable, originKey(path)) })
	}
	return notes, nil
}

// fieldOfVariable gives a variable's path, or else the variable that it misspells, without the prefix.
// It disregards underscores, so that nobody has to guess where words end.
func fieldOfVariable(name string) (path, near string) {
	var known []string
	for _, field := range Fields() {
		if strings.ReplaceAll(field.Variable, "_", "") == strings.ReplaceAll(name, "_", "") {
			return field.Path, ""
		}
		if field.Variable != "" {
			known = append(known, strings.TrimPrefix(field.Variable, variablePrefix))
		}
	}
	return "", catalog.Nearest(strings.TrimPrefix(name, variablePrefix), known)
}

// apply puts one override into viper's top layer, and gives the path of a list item that it had to add.
func (d *Document) apply(source, path, value string) (added string, err error) {
	if model.Within(path, extendsKey) {
		return "", errors.New("bases are read with the file, so extends can be set only there")
	}
	p := d.Profile
	s := setter{text: value}
	if err := s.set(&p, path); err != nil {
		return "", err
	}
	if s.added != "" {
		d.origins[originKey(s.added)] = origin{file: source}
	}
	key := originKey(s.path)
	maps.DeleteFunc(d.origins, func(below string, _ origin) bool { return model.Within(below, key) })
	d.origins[key] = origin{file: source}
	d.Diagnostics = slices.DeleteFunc(d.Diagnostics, func(fault defaults.Diagnostic) bool {
		return fault.Code == codeWrongType && model.Within(originKey(fault.Field), key)
	})

	section, _, _ := strings.Cut(strings.ToLower(key), ".")
	d.settings.Set(section, sections(&p)[section].Interface())
	d.Profile, err = unmarshal(d.settings)
	return s.added, err
}

// CutAssignment splits PATH=VALUE at the first = that is not in brackets.
func CutAssignment(assignment string) (path, value string, ok bool) {
	inBrackets := false
	for i, char := range assignment {
		switch {
		case char == '[' || char == ']':
			inBrackets = char == '['
		case char == '=' && !inBrackets:
			return assignment[:i], assignment[i+1:], true
		}
	}
	return assignment, "", false
}
