// Command cataloggen writes the tables of defaults/catalog from the real programs and their source.
// It runs in that package's folder:
//
//	go generate ./defaults/catalog                     describes every minor afresh
//	K8S_MINORS=1.37 go generate ./defaults/catalog     describes one, and keeps the rest
//	K8S_MINORS=1.38.2 go generate ./defaults/catalog   adds a minor, from that patch
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/kubewiz/kubewiz/defaults/catalog"
	"github.com/kubewiz/kubewiz/internal/dev/programs"
)

func main() {
	if err := run(context.Background(), "data", os.Getenv("K8S_MINORS")); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, dir, versions string) error {
	releases, err := choose(versions)
	if err != nil {
		return err
	}
	all, err := readTables(dir)
	if err != nil {
		return err
	}
	etcds := describedEtcd{}
	for _, release := range releases {
		log.Print(release)
		if release.Minor > catalog.Newest() {
			patch := strconv.Itoa(release.Patch)
			all.put(release.Minor, fact{"minors", "minor", release.Name(), "patch=" + patch + "\tdescribed=" + patch + "\tprograms"})
		}
		facts, err := describe(ctx, release, all)
		if err != nil {
			return fmt.Errorf("%s: %w", release, err)
		}
		etcd, err := etcds.of(ctx, release)
		if err != nil {
			return fmt.Errorf("etcd %s: %w", release.EtcdVersion(), err)
		}
		all.replace(release.Minor, append(facts, etcd...))
		if err := all.write(dir); err != nil {
			return err
		}
	}
	return nil
}

// choose puts the minors without programs last, since they are described from their neighbours.
func choose(versions string) ([]programs.Release, error) {
	names := strings.Fields(strings.ReplaceAll(versions, ",", " "))
	everything := len(names) == 0
	var first, last []programs.Release
	for minor := catalog.Oldest; minor <= catalog.Newest(); minor++ {
		patch, _ := catalog.Basis(minor)
		release := programs.Release{Minor: minor, Patch: patch}
		if !everything && !slices.Contains(names, release.Name()) {
			continue
		}
		names = slices.DeleteFunc(names, func(name string) bool { return name == release.Name() })
		if hasPrograms(minor) {
			first = append(first, release)
		} else {
			last = append(last, release)
		}
	}
	for i, name := range names {
		var release programs.Release
		_, _ = fmt.Sscanf(name, "1.%d.%d", &release.Minor, &release.Patch) // judged by the round trip
		if next := catalog.Newest() + 1 + i; release.Minor != next || release.String() != name {
			return nil, fmt.Errorf("%q is neither a minor of the catalog nor a release of the next, such as 1.%d.0", name, next)
		}
		first = append(first, release)
	}
	return append(first, last...), nil
}

func hasPrograms(minor int) bool {
	_, ran := catalog.Basis(minor)
	return ran || minor > catalog.Newest()
}

func describe(ctx context.Context, release programs.Release, all tables) ([]fact, error) {
	src := newSource(ctx, release)
	gates := src.gates()
	configs := src.configs()
	if src.err != nil {
		return nil, src.err
	}
	var facts []fact
	var err error
	if hasPrograms(release.Minor) {
		facts, err = observe(ctx, src, gates, configs)
	} else {
		facts, err = infer(ctx, src, configs, all)
	}
	if err != nil {
		return nil, err
	}
	for name, gate := range gates {
		facts = append(facts, gate.fact(name))
	}
	for component, config := range configs {
		facts = append(facts, config.facts(component)...)
	}
	return facts, src.err
}
