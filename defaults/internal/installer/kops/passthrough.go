package kops

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults/internal/engine"
	"github.com/kubewiz/kubewiz/defaults/internal/flags"
	"github.com/kubewiz/kubewiz/defaults/internal/seq"
	"github.com/kubewiz/kubewiz/defaults/model"
)

// dig follows keys through maps. In a list, a key picks the item of that name.
func dig(value any, keys ...string) any {
	for _, key := range keys {
		switch holder := value.(type) {
		case model.Tree:
			value = holder[key]
		case []any:
			i := slices.IndexFunc(holder, func(item any) bool { return dig(item, "name") == key })
			if i < 0 {
				return nil
			}
			value = holder[i]
		default:
			return nil
		}
	}
	return value
}

// clusterSpec reads what passthrough adds to the Cluster's spec. The preview follows the few such fields that kOps turns into flags.
func clusterSpec(f *engine.Facts, keys ...string) any {
	return dig(dig(f.Passthrough.Kops, "Cluster", "spec"), keys...)
}

// groupSpec reads what passthrough adds to an instance group's spec.
func groupSpec(f *engine.Facts, group string, keys ...string) any {
	if value := dig(dig(f.Passthrough.Kops, "groups", group, "spec"), keys...); value != nil {
		return value
	}
	return dig(dig(f.Passthrough.Kops, "InstanceGroup", "spec"), keys...)
}

func checkPassthrough(f *engine.Facts) {
	for _, key := range slices.Sorted(maps.Keys(f.Passthrough.Kops)) {
		value, field := f.Passthrough.Kops[key], engine.SectionKopsPassthrough+"["+key+"]"
		switch key {
		case "Cluster", "InstanceGroup":
			checkObject(f, value, key)
		case "groups":
			checkGroupPassthrough(f, value)
		case "documents":
			documents, _ := value.([]any)
			incomplete := func(document any) bool { return dig(document, "apiVersion") == nil || dig(document, "kind") == nil }
			if value != nil && (documents == nil || slices.ContainsFunc(documents, incomplete)) {
				f.Fail(model.CodeKopsPassthrough, field, "documents is not a list of objects", "give each item an apiVersion and a kind")
			}
		default:
			f.Fail(model.CodeKopsPassthrough, field, fmt.Sprintf("a kOps manifest has no part named %q", key), "put it under Cluster, InstanceGroup, groups or documents")
		}
	}
	if clusterSpec(f, "api", "loadBalancer", "class") == "Classic" {
		needOlderRelease(f, engine.SectionKopsPassthrough+"[Cluster.spec.api.loadBalancer.class]", "a Classic load balancer", "move to class Network")
	}
}

func checkGroupPassthrough(f *engine.Facts, value any) {
	groups, ok := value.(model.Tree)
	if !ok && value != nil {
		f.Fail(model.CodeKopsPassthrough, engine.SectionKopsPassthrough+"[groups]", "groups is not a map", "key each entry by its instance group's name")
	}
	known := groupNames(f)
	for _, name := range slices.Sorted(maps.Keys(groups)) {
		if !known[name] {
			f.Fail(model.CodeKopsPassthrough, engine.SectionKopsPassthrough+"[groups."+name+"]", fmt.Sprintf("there is no instance group named %q", name),
				"use the name of a pool or of one of controlPlane.groups")
		}
		checkObject(f, groups[name], "groups."+name)
	}
}

func checkObject(f *engine.Facts, value any, path string) {
	object, ok := value.(model.Tree)
	if stray := seq.Without(slices.Sorted(maps.Keys(object)), []string{"metadata", "spec"}); len(stray) > 0 || !ok && value != nil {
		f.Fail(model.CodeKopsPassthrough, engine.SectionKopsPassthrough+"["+path+"]", fmt.Sprintf("kOps would drop %s", cmp.Or(strings.Join(stray, " and "), path)),
			"put it under spec or metadata")
	}
	for _, choice := range append(model.ComponentName("").Choices(), "") {
		name := model.ComponentName(cmp.Or(choice, string(model.Kubelet)))
		section, fields := name.KopsSection()
		if choice == "" {
			section = "masterKubelet"
		}
		body := dig(object, "spec", section)
		if body == nil {
			continue
		}
		for _, field := range fields {
			if field.Flag != flags.Labels && dig(body, strings.Split(field.Path, ".")...) != nil {
				f.Warn(model.CodeKopsPassthrough, fmt.Sprintf("%s[%s.spec.%s.%s]", engine.SectionKopsPassthrough, path, section, field.Path),
					fmt.Sprintf("%s.%s is passed through, so it is neither previewed nor checked", section, field.Path),
					fmt.Sprintf("set %s under %s instead", cmp.Or(field.Flag, field.Config), model.ComponentPath(name)))
			}
		}
	}
}
