package defaults

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// dig follows keys through maps. In a list, a key picks the item of that name.
func dig(value any, keys ...string) any {
	for _, key := range keys {
		switch holder := value.(type) {
		case Tree:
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

// kopsSpec reads what passthrough adds to the Cluster's spec. The preview follows the few such fields that kOps turns into flags.
func (f *facts) kopsSpec(keys ...string) any {
	return dig(dig(f.Passthrough.Kops, "Cluster", "spec"), keys...)
}

// kopsGroupSpec reads what passthrough adds to an instance group's spec.
func (f *facts) kopsGroupSpec(group string, keys ...string) any {
	if value := dig(dig(f.Passthrough.Kops, "groups", group, "spec"), keys...); value != nil {
		return value
	}
	return dig(dig(f.Passthrough.Kops, "InstanceGroup", "spec"), keys...)
}

func checkKopsPassthrough(f *facts) {
	for _, key := range slices.Sorted(maps.Keys(f.Passthrough.Kops)) {
		value, field := f.Passthrough.Kops[key], SectionKopsPassthrough+"["+key+"]"
		switch key {
		case "Cluster", "InstanceGroup":
			checkKopsObject(f, value, key)
		case "groups":
			checkKopsGroups(f, value)
		case "documents":
			documents, _ := value.([]any)
			incomplete := func(document any) bool { return dig(document, "apiVersion") == nil || dig(document, "kind") == nil }
			if value != nil && (documents == nil || slices.ContainsFunc(documents, incomplete)) {
				f.fail(codeKopsPassthrough, field, "documents is not a list of objects", "give each item an apiVersion and a kind")
			}
		default:
			f.fail(codeKopsPassthrough, field, fmt.Sprintf("a kOps manifest has no part named %q", key), "put it under Cluster, InstanceGroup, groups or documents")
		}
	}
	if f.kopsSpec("api", "loadBalancer", "class") == "Classic" {
		needOlderKops(f, SectionKopsPassthrough+"[Cluster.spec.api.loadBalancer.class]", "a Classic load balancer", "move to class Network")
	}
}

func checkKopsGroups(f *facts, value any) {
	groups, ok := value.(Tree)
	if !ok && value != nil {
		f.fail(codeKopsPassthrough, SectionKopsPassthrough+"[groups]", "groups is not a map", "key each entry by its instance group's name")
	}
	known := f.kopsGroupNames()
	for _, name := range slices.Sorted(maps.Keys(groups)) {
		if !known[name] {
			f.fail(codeKopsPassthrough, SectionKopsPassthrough+"[groups."+name+"]", fmt.Sprintf("there is no instance group named %q", name),
				"use the name of a pool or of one of controlPlane.groups")
		}
		checkKopsObject(f, groups[name], "groups."+name)
	}
}

func checkKopsObject(f *facts, value any, path string) {
	object, ok := value.(Tree)
	if stray := without(slices.Sorted(maps.Keys(object)), []string{"metadata", "spec"}); len(stray) > 0 || !ok && value != nil {
		f.fail(codeKopsPassthrough, SectionKopsPassthrough+"["+path+"]", fmt.Sprintf("kOps would drop %s", cmp.Or(strings.Join(stray, " and "), path)),
			"put it under spec or metadata")
	}
	for _, choice := range append(ComponentName("").Choices(), "") {
		name := ComponentName(cmp.Or(choice, string(Kubelet)))
		section, fields := name.KopsSection()
		if choice == "" {
			section = "masterKubelet"
		}
		body := dig(object, "spec", section)
		if body == nil {
			continue
		}
		for _, field := range fields {
			if field.Flag != flagLabels && dig(body, strings.Split(field.Path, ".")...) != nil {
				f.warn(codeKopsPassthrough, fmt.Sprintf("%s[%s.spec.%s.%s]", SectionKopsPassthrough, path, section, field.Path),
					fmt.Sprintf("%s.%s is passed through, so it is neither previewed nor checked", section, field.Path),
					fmt.Sprintf("set %s under %s instead", cmp.Or(field.Flag, field.Config), ComponentPath(name)))
			}
		}
	}
}
