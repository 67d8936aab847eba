package main

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults/catalog"
	"github.com/kubewiz/kubewiz/internal/dev/programs"
)

// describedEtcd remembers each etcd by its version, since one serves many Kubernetes minors.
type describedEtcd map[string][]fact

// of describes the etcd that a release's kubeadm brings.
func (d describedEtcd) of(ctx context.Context, release programs.Release) (facts []fact, err error) {
	version := release.EtcdVersion()
	if d[version] == nil {
		d[version], err = describeEtcd(ctx, release)
	}
	return d[version], err
}

// describeEtcd asks etcd about each flag. Its help is written by hand, so it lists flags that are gone, and leaves others out.
func describeEtcd(ctx context.Context, release programs.Release) ([]fact, error) {
	if err := release.InstallEtcd(ctx); err != nil {
		return nil, err
	}
	box, err := programs.NewSandbox()
	if err != nil {
		return nil, err
	}
	defer box.Close()
	help, err := box.Run(ctx, release.Path(programs.Etcd), "--help")
	if err != nil {
		return nil, err
	}
	flags := parseEtcdHelp(help)
	if err := addHiddenEtcdFlags(ctx, release, flags); err != nil {
		return nil, err
	}
	// With --version, etcd ends as soon as it has read its flags.
	takes := func(name, value string) bool {
		_, err := box.Run(ctx, release.Path(programs.Etcd), "--"+name+"="+value, "--version")
		return err == nil
	}
	facts := []fact{{programs.Etcd, "release", release.EtcdVersion(), ""}}
	for _, name := range slices.Sorted(maps.Keys(flags)) {
		f := flags[name]
		if f.defaultValue != "" && !takes(name, f.defaultValue) {
			f.defaultValue = "" // the help has words in its place
		}
		if f.typeName = etcdFlagType(f, func(value string) bool { return takes(name, value) }); f.typeName != "" {
			facts = append(facts, f.fact(programs.Etcd, name, ""))
		}
	}
	for _, match := range listedGate.FindAllStringSubmatch(help, -1) {
		if !takes("feature-gates", match[1]+"="+match[3]) {
			return nil, fmt.Errorf("etcd %s lists %s, and refuses it", release.EtcdVersion(), match[0])
		}
		g := (&gate{stage: strings.ToLower(match[2]), on: match[3] == "true"}).fact(match[1])
		g.table = programs.Etcd
		facts = append(facts, g)
	}
	return facts, ctx.Err()
}

// etcdFlagType tells a flag's type from the values that it takes. It is empty if the program lacks the flag.
func etcdFlagType(f *flag, takes func(value string) bool) string {
	switch {
	case takes("word"):
		return "string"
	case takes("true"):
		return "bool"
	case takes("1s"):
		return "duration"
	case takes("-1"):
		return "int"
	case takes("4294967296"):
		return "uint"
	case takes("1"):
		return "uint32"
	case takes("*"):
		return "string"
	case takes("http://127.0.0.1:1"):
		return "urls"
	case takes("AllAlpha=false"):
		return "mapStringBool"
	case f.defaultValue != "":
		return "string" // one of a few words
	}
	return ""
}

var (
	etcdSectionLine = regexp.MustCompile(`^(\w[\w ]*?)(?: \(.*\))?:$`)
	etcdFlagLine    = regexp.MustCompile(`^\s+--([\w-]+)(?: '?(.*?)'?)?\s*$`)
	etcdDeprecation = regexp.MustCompile(`(?i)\bdeprecated (in|and)|^\s*deprecated|\(deprecated|be deprecated`)
)

func parseEtcdHelp(help string) map[string]*flag {
	flags := map[string]*flag{"config-file": {}}
	section, current := "", &flag{}
	for line := range strings.SplitSeq(help, "\n") {
		if match := etcdSectionLine.FindStringSubmatch(line); match != nil {
			// etcd 3.6 leaves flags that have come of age under their old headings.
			section, current = strings.TrimPrefix(strings.ToLower(match[1]), "experimental "), &flag{}
		} else if match := etcdFlagLine.FindStringSubmatch(line); match != nil {
			current = &flag{section: section}
			// A default that is a sentence, or that has a variable, is not a value.
			if !strings.ContainsAny(match[2], "$ ") {
				current.defaultValue = match[2]
			}
			flags[match[1]] = current
		} else if etcdDeprecation.MatchString(line) {
			current.deprecated = true
		}
	}
	return flags
}

var etcdFlagDeclaration = regexp.MustCompile(`(?s)fs\.\w*Var\(.*?,\s*"([a-z][\w-]+)",`)

// addHiddenEtcdFlags takes more names to ask about from the source. etcd 3.4 is no Go module, so it gets the names of 3.5.
func addHiddenEtcdFlags(ctx context.Context, release programs.Release, flags map[string]*flag) error {
	for strings.HasPrefix(release.EtcdVersion(), "3.4.") {
		release.Minor++
	}
	dir, err := programs.Download(ctx, "go.etcd.io/etcd/server/v3@v"+release.EtcdVersion())
	if err != nil {
		return err
	}
	for _, file := range []string{"etcdmain/config.go", "embed/config.go"} {
		text, err := os.ReadFile(filepath.Join(dir, file))
		if err != nil {
			return err
		}
		for _, match := range etcdFlagDeclaration.FindAllSubmatch(text, -1) {
			if name := catalog.FlagName(string(match[1])); flags[name] == nil && name != "version" {
				flags[name] = &flag{hidden: true}
			}
		}
	}
	return nil
}
