// Compare runs two builds of kubewiz on the same inputs, prints every difference, and fails if there is one.
// Without flags they are the released commit and this checkout. Run it from the module's root.
package main

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"sync"

	"github.com/rogpeppe/go-internal/diff"
)

type options struct {
	release, before, after string
	only                   string
	short, fresh           bool
	lines                  int
}

// shortShare is how many scenarios of a kind there are for each that -short runs.
const shortShare = 5

func main() {
	var o options
	flag.StringVar(&o.release, "release", "", "build the old side from this `commit`")
	flag.StringVar(&o.before, "old", "", "the old `binary`, in place of -release")
	flag.StringVar(&o.after, "new", "", "the new `binary` (default: a build of this checkout)")
	flag.StringVar(&o.only, "run", "", "run only the scenarios whose name matches this `regexp`")
	flag.BoolVar(&o.short, "short", false, "run one scenario in five")
	flag.BoolVar(&o.fresh, "fresh", false, "run the old side again, and do not read its outputs from the cache")
	flag.IntVar(&o.lines, "lines", 30, "print at most this `number` of lines for a scenario; 0 prints all")
	flag.Parse()
	if err := run(o); err != nil {
		fmt.Fprintln(os.Stderr, "compare:", err)
		os.Exit(1)
	}
}

func run(o options) error {
	scratch, err := os.MkdirTemp("", "kubewiz-compare")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	scenarios, err := selectScenarios(o)
	if err != nil {
		return err
	}
	c, err := newComparison(o, scratch)
	if err != nil {
		return err
	}
	results := make([]result, len(scenarios))
	inParallel(len(scenarios), func(i int) { results[i] = c.compare(scenarios[i]) })
	return report(scenarios, results, o.lines)
}

func selectScenarios(o options) ([]scenario, error) {
	only, err := regexp.Compile(o.only)
	if err != nil {
		return nil, err
	}
	generated, err := profileScenarios()
	if err != nil {
		return nil, err
	}
	found, err := inputScenarios()
	if err != nil {
		return nil, err
	}
	selected := slices.DeleteFunc(slices.Concat(commandScenarios(), generated, found), func(s scenario) bool {
		return !only.MatchString(s.name) || o.short && s.sum()[0]%shortShare != 0
	})
	if len(selected) == 0 {
		return nil, errors.New("no scenario is selected")
	}
	return selected, nil
}

func inParallel(count int, work func(i int)) {
	var workers sync.WaitGroup
	next := make(chan int)
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for i := range next {
				work(i)
			}
		})
	}
	for i := range count {
		next <- i
	}
	close(next)
	workers.Wait()
}

// comparison holds the two binaries, and the folder that keeps the old one's transcripts.
type comparison struct {
	before, after  string
	cache, scratch string
	fresh          bool
}

type result struct {
	difference []byte
	// unstable is true if the old binary differs from itself.
	unstable bool
	err      error
}

func newComparison(o options, scratch string) (*comparison, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return nil, err
	}
	cache = filepath.Join(cache, "kubewiz", "compare")
	if o.before == "" {
		if o.before, err = buildCommit(o.release, cache, scratch); err != nil {
			return nil, err
		}
	}
	if o.after == "" {
		o.after = filepath.Join(scratch, "kubewiz")
		if err := build(".", o.after); err != nil {
			return nil, err
		}
	}
	c := &comparison{scratch: scratch, fresh: o.fresh}
	if c.before, err = filepath.Abs(o.before); err != nil {
		return nil, err
	}
	if c.after, err = filepath.Abs(o.after); err != nil {
		return nil, err
	}
	c.cache, err = cacheFor(c.before, cache)
	return c, err
}

func (c *comparison) compare(s scenario) result {
	before, err := c.oldTranscript(s)
	if err != nil {
		return result{err: err}
	}
	after, err := s.play(c.after, c.scratch)
	if err != nil || bytes.Equal(before, after) {
		return result{err: err}
	}
	again, err := s.play(c.before, c.scratch)
	return result{difference: diff.Diff("old", before, "new", after), unstable: !bytes.Equal(before, again), err: err}
}

func report(scenarios []scenario, results []result, limit int) error {
	commands, failed := 0, 0
	for i, r := range results {
		commands += len(scenarios[i].commands)
		if r.err == nil && r.difference == nil {
			continue
		}
		failed++
		fmt.Println("===", scenarios[i].name)
		if r.err != nil {
			fmt.Println(r.err)
			continue
		}
		if r.unstable {
			fmt.Println("The old binary is not deterministic here.")
		}
		const header = 3
		lines := bytes.SplitAfter(r.difference, []byte("\n"))[header:]
		if limit > 0 && len(lines) > limit {
			lines = append(lines[:limit:limit], fmt.Appendf(nil, "... and %d more lines\n", len(lines)-limit))
		}
		fmt.Printf("%s", bytes.Join(lines, nil))
	}
	fmt.Printf("%d scenarios with %d commands: %d differ\n", len(scenarios), commands, failed)
	if failed > 0 {
		return errors.New("the outputs differ; -run NAME -lines 0 shows all of one scenario")
	}
	return nil
}
