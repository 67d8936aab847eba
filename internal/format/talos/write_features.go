package talos

import (
	"sigs.k8s.io/yaml"

	"github.com/kubewiz/kubewiz/defaults/model"
	"github.com/kubewiz/kubewiz/internal/export"
)

// putFeatures puts into the machine configuration the files that Talos renders from it.
func (w writer) putFeatures(p *patch) {
	if policy := featureFile(w.Plan, "Policy"); policy != nil {
		p.put(auditPolicy, policy)
	}
	plugins, _ := featureFile(w.Plan, "AdmissionConfiguration")["plugins"].([]any)
	if plugins != nil && !p.inDocuments {
		p.put(admission, plugins)
		plugins = nil
	}
	for _, plugin := range plugins {
		body, _ := plugin.(tree)
		p.named = append(p.named, export.Document{APIVersion: apiVersion, Kind: admissionKind, Body: body})
	}
	if oidc := w.Profile.Features.OIDC; p.inDocuments && oidc != (model.OIDC{}) {
		p.put(authentication, authenticationConfig(oidc))
	}
}

// featureFile returns the plan's file of that kind, or nil.
func featureFile(plan *model.Plan, kind string) tree {
	for _, file := range plan.Files {
		var content tree
		if yaml.Unmarshal(file.Content, &content) == nil && content["kind"] == kind {
			return content
		}
	}
	return nil
}

// authenticationConfig repeats Talos's own anonymous paths, since a patch replaces the whole, and the probes need them.
func authenticationConfig(oidc model.OIDC) tree {
	config := tree{"anonymous": tree{"enabled": true, "conditions": []any{tree{"path": "/livez"}, tree{"path": "/readyz"}, tree{"path": "/healthz"}}}, "jwt": []any{}}
	claim := func(name, prefix string) tree {
		if prefix == "-" {
			prefix = ""
		}
		return tree{"claim": name, "prefix": prefix}
	}
	if oidc != (model.OIDC{}) {
		config["jwt"] = []any{tree{
			"issuer":        tree{"url": oidc.IssuerURL, "audiences": []any{oidc.ClientID}},
			"claimMappings": tree{"username": claim(oidc.UsernameClaim, oidc.UsernamePrefix), "groups": claim(oidc.GroupsClaim, oidc.GroupsPrefix)},
		}}
	}
	return config
}
