// Apidiff fails if a Go program written against an earlier commit could not be built against a checkout.
//
//	apidiff CHECKOUT COMMIT
//
// The rules are those of golang.org/x/exp/apidiff. Its own command calls a type changed when it has moved
// to another package and left an alias, and then looks no further. This one follows the alias.
package main

import (
	"errors"
	"fmt"
	"go/types"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/exp/apidiff"
)

func main() {
	if len(os.Args) != 3 {
		fmt.Fprintln(os.Stderr, "usage: apidiff CHECKOUT COMMIT")
		os.Exit(2)
	}
	if err := run(os.Args[1], os.Args[2]); err != nil {
		fmt.Fprintln(os.Stderr, "apidiff:", err)
		os.Exit(1)
	}
}

func run(checkout, commit string) error {
	release, err := os.MkdirTemp("", "kubewiz-apidiff")
	if err != nil {
		return err
	}
	defer os.RemoveAll(release)
	archive := filepath.Join(release, "release.tar")
	if _, err := tool(checkout, "git", "archive", "--output", archive, commit); err != nil {
		return err
	}
	if _, err := tool(release, "tar", "-xf", archive); err != nil {
		return err
	}
	found, err := incompatibilities(release, checkout)
	if err != nil {
		return err
	}
	if len(found) > 0 {
		return fmt.Errorf("incompatible with %s:\n%s", commit, strings.Join(found, "\n"))
	}
	fmt.Println("The Go API is compatible with", commit)
	return nil
}

// incompatibilities compares the public packages of two folders that hold the same module.
func incompatibilities(oldDir, newDir string) ([]string, error) {
	oldModule, err := readModule(oldDir)
	if err != nil {
		return nil, err
	}
	newModule, err := readModule(newDir)
	if err != nil {
		return nil, err
	}
	before, errBefore := oldModule.check(nil)
	after, errAfter := newModule.check(nil)
	if err := errors.Join(errBefore, errAfter); err != nil {
		return nil, err
	}
	maps.DeleteFunc(before, func(path string, _ *types.Package) bool {
		return slices.Contains(strings.Split(path, "/"), "internal")
	})
	if len(before) == 0 {
		return nil, errors.New("the earlier commit has no public package")
	}

	// Between packages, apidiff knows a type by its name and its package's path. So a package that types
	// have moved to is checked again under the path that they came from.
	movedFrom := moves(before, after)
	if after, err = newModule.check(movedFrom); err != nil {
		return nil, err
	}
	var found []string
	for path, old := range before {
		if after[path] == nil {
			found = append(found, path+": removed")
			continue
		}
		found = append(found, incompatible(old, after[path])...)
	}
	for home, origin := range movedFrom {
		found = append(found, incompatibleMoves(before[origin], after[origin], after[home])...)
	}
	slices.Sort(found)
	return slices.Compact(found), nil
}

// moves maps each package that now defines a released type to the package that used to.
func moves(before, after map[string]*types.Package) map[string]string {
	movedFrom := map[string]string{}
	for path, old := range before {
		if after[path] == nil {
			continue
		}
		for _, name := range old.Scope().Names() {
			alias, ok := after[path].Scope().Lookup(name).(*types.TypeName)
			if !ok || !alias.Exported() {
				continue
			}
			named, ok := types.Unalias(alias.Type()).(*types.Named)
			if !ok || named.Obj().Pkg() == nil {
				continue
			}
			if home := named.Obj().Pkg().Path(); after[home] != nil && before[home] == nil {
				movedFrom[home] = path
			}
		}
	}
	return movedFrom
}

// incompatibleMoves compares the fields and methods of the types that moved from origin to home.
// apidiff looks into a type only in the package that defines it, so home stands in for origin.
func incompatibleMoves(old, origin, home *types.Package) []string {
	var found []string
	for _, name := range old.Scope().Names() {
		object := origin.Scope().Lookup(name)
		if object == nil || !object.Exported() {
			continue
		}
		if twin := home.Scope().Insert(object); twin != nil && !types.Identical(twin.Type(), object.Type()) {
			found = append(found, fmt.Sprintf("%s: %s: means something else in package %s", old.Path(), name, home.Name()))
		}
	}
	return append(found, incompatible(old, home)...)
}

func incompatible(before, after *types.Package) []string {
	var found []string
	for _, change := range apidiff.Changes(before, after).Changes {
		if !change.Compatible {
			found = append(found, before.Path()+": "+change.Message)
		}
	}
	return found
}
