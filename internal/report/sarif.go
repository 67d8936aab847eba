package report

import (
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults"
)

// SARIFLog is a report in SARIF 2.1.0, as code scanning reads it, once it is encoded as JSON.
type SARIFLog struct {
	Schema  string     `json:"$schema"`
	Version string     `json:"version"`
	Runs    []sarifRun `json:"runs"`
}

type sarifRun struct {
	Tool struct {
		Driver sarifDriver `json:"driver"`
	} `json:"tool"`
	Invocations []sarifInvocation `json:"invocations"`
	Results     []sarifResult     `json:"results"`
}

type sarifDriver struct {
	Name    string      `json:"name"`
	Version string      `json:"version"`
	Rules   []sarifRule `json:"rules"`
}

type sarifRule struct {
	ID               defaults.Code `json:"id"`
	ShortDescription sarifText     `json:"shortDescription"`
	FullDescription  sarifText     `json:"fullDescription"`
	Help             sarifText     `json:"help"`
}

type sarifText struct {
	Text string `json:"text"`
}

type sarifInvocation struct {
	Successful    bool                `json:"executionSuccessful"`
	Notifications []sarifNotification `json:"toolExecutionNotifications,omitempty"`
}

type sarifNotification struct {
	// Level has the same three names as a severity.
	Level   defaults.Severity `json:"level"`
	Message sarifText         `json:"message"`
}

type sarifResult struct {
	RuleID    defaults.Code `json:"ruleId"`
	RuleIndex int           `json:"ruleIndex"`
	sarifNotification
	Locations [1]struct {
		Physical sarifLocation `json:"physicalLocation"`
	} `json:"locations"`
}

type sarifLocation struct {
	Artifact struct {
		URI string `json:"uri"`
	} `json:"artifactLocation"`
	Region struct {
		StartLine int `json:"startLine"`
	} `json:"region"`
}

// SARIF makes a log of the findings. One that has no line is a notification, since code scanning refuses a result without a place.
// The run is complete if every file could be read.
func SARIF(diagnostics []defaults.Diagnostic, version string, complete bool) SARIFLog {
	driver := sarifDriver{Name: "kubewiz", Version: version, Rules: []sarifRule{}}
	run := sarifRun{Invocations: []sarifInvocation{{Successful: complete}}, Results: []sarifResult{}}
	for _, d := range diagnostics {
		said := sarifNotification{d.Severity, sarifText{wholeMessage(d)}}
		if d.Line == 0 {
			run.Invocations[0].Notifications = append(run.Invocations[0].Notifications, said)
			continue
		}
		index := slices.IndexFunc(driver.Rules, func(rule sarifRule) bool { return rule.ID == d.Code })
		if index < 0 {
			meaning := sarifText{Meanings()[d.Code]}
			index, driver.Rules = len(driver.Rules), append(driver.Rules, sarifRule{d.Code, meaning, meaning, sarifText{meaning.Text + " " + HowToIgnore(d.Code)}})
		}
		result := sarifResult{RuleID: d.Code, RuleIndex: index, sarifNotification: said}
		at := &result.Locations[0].Physical
		at.Artifact.URI, at.Region.StartLine = fileURI(d.File), d.Line
		run.Results = append(run.Results, result)
	}
	run.Tool.Driver = driver
	return SARIFLog{"https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json", "2.1.0", []sarifRun{run}}
}

func fileURI(file string) string {
	uri := url.URL{Path: repositoryPath(file)}
	if filepath.IsAbs(filepath.FromSlash(uri.Path)) {
		uri.Scheme, uri.Path = "file", "/"+strings.TrimPrefix(uri.Path, "/")
	}
	return uri.String()
}
