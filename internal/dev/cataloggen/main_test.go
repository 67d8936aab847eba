package main

import (
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/kubewiz/kubewiz/defaults/catalog"
	"github.com/kubewiz/kubewiz/internal/dev/testkit"
)

const committed = "../../../defaults/catalog/data"

// Describing one minor must leave every other row as it is.
func TestTablesAreWrittenAsTheyWereRead(t *testing.T) {
	all, err := readTables(committed)
	testkit.Must(t, err)
	all.replace(30, all.of(30))
	dir := t.TempDir()
	testkit.Must(t, all.write(dir))
	for _, path := range testkit.Glob(t, committed+"/*.tsv") {
		want, got := testkit.Read(t, path), testkit.Read(t, filepath.Join(dir, filepath.Base(path)))
		if diff := cmp.Diff(string(want), string(got)); diff != "" {
			t.Errorf("%s changed:\n%s", path, diff)
		}
	}
}

func TestRuns(t *testing.T) {
	minors := []int{17, 18, 20, 35, 36, 37}
	text := formatRuns(minors, 37)
	if back, err := parseRuns(text, 37); text != "17-18,20,35-" || err != nil || !slices.Equal(back, minors) {
		t.Errorf("%v became %q, then %v (%v)", minors, text, back, err)
	}
}

func TestOnlyTheNextMinorCanBeAdded(t *testing.T) {
	next := catalog.Newest() + 1
	if releases, err := choose("1." + strconv.Itoa(next) + ".2"); err != nil || len(releases) != 1 || releases[0].Minor != next || releases[0].Patch != 2 {
		t.Errorf("got %v, %v", releases, err)
	}
	for _, version := range []string{"1." + strconv.Itoa(next), "1." + strconv.Itoa(next+1) + ".0", "1.5", "latest"} {
		if _, err := choose(version); err == nil {
			t.Errorf("%s was taken", version)
		}
	}
}

func TestParseHelp(t *testing.T) {
	flags := parseHelp("Serving flags:\n\n      --port int   Where it listens; see\n                   --other too.\n  -q, --quiet\n                DEPRECATED: says less.\n")
	if len(flags) != 2 || flags["port"].typeName != "int" || flags["port"].section != "serving" || flags["port"].deprecated || !flags["quiet"].deprecated {
		t.Errorf("got %+v", flags)
	}
}
