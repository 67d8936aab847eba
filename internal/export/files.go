package export

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"
	"sync"

	"github.com/kubewiz/kubewiz/defaults"
)

// Purpose is what a file is for. Code that treats files differently asks this, and never reads a file's name.
type Purpose string

// The purposes of the written files.
const (
	InstallerConfig Purpose = "installer config"
	ComponentConfig Purpose = "component config"
	ComponentFlags  Purpose = "component flags"
	StaticPod       Purpose = "static pod"
	Patch           Purpose = "patch"
	// Companion is a file that a component's flag names, such as an audit policy.
	Companion Purpose = "companion"
	// Template lacks a secret, which one of the steps fills in.
	Template Purpose = "template"

	// The rest are the kit's. SystemConfig is for the kernel, systemd or the container runtime.
	SystemConfig Purpose = "system config"
	AddOn        Purpose = "add-on"
	Script       Purpose = "script"
	UserData     Purpose = "user data"
	Runbook      Purpose = "runbook"
)

// File describes one written file. Start from Files.InOutput or Files.OnNode, and change what differs.
type File struct {
	// Pool is the pool whose nodes need the file, or empty if it is the whole cluster's.
	Pool string
	// Path is the file's place on those nodes if OnNode is set, and else in the output folder.
	Path   string
	OnNode bool
	// Mode is the permissions that the file should have where it is used.
	Mode    fs.FileMode
	Purpose Purpose
	// Reason says why the file is there, in words that can follow its name.
	Reason string
	// Header stands before the content. Clear it for a syntax without # comments.
	Header string
	// Draft holds the path in the output folder, and makes the bytes. Adding the file sets it.
	Draft defaults.Draft
}

// outputPath is where the file lies in the output. No path on a node can lead out of the pool's folder.
func (file File) outputPath() string {
	if !file.OnNode {
		return file.Path
	}
	onNode := strings.ReplaceAll(file.Path, `\`, "/")
	if len(onNode) > 1 && onNode[1] == ':' {
		onNode = onNode[2:]
	}
	return file.Pool + path.Clean("/"+onNode)
}

// Files gathers the files of one plan.
type Files struct {
	Plan *defaults.Plan
	// Profile is the plan's effective one.
	Profile *defaults.Profile

	list  []File
	taken map[string]bool
	err   error
	// lagging holds the version of each pool that has its own.
	lagging map[string]defaults.Version
	// converted holds the YAML of each document so far, by its JSON.
	converted sync.Map
}

// List returns the files so far, in the order of their adding.
func (f *Files) List() []File { return f.list }

// InOutput describes a file that is handed to the installer, with the usual header. The pool may be empty.
func (f *Files) InOutput(pool, name string, purpose Purpose, reason string) File {
	header := "# Made by kubewiz for the cluster " + f.Plan.Name + ". To change it, edit the profile and replay it.\n"
	if version, lags := f.lagging[pool]; lags {
		header += "# kubelet-version: " + version.String() + "\n" // No field says it, and check and import need it.
	}
	return File{Pool: pool, Path: name, Mode: 0o644, Purpose: purpose, Reason: reason, Header: header}
}

// OnNode describes a file that is copied to a path on a pool's nodes, with the usual header.
func (f *Files) OnNode(pool, nodePath string, purpose Purpose, reason string) File {
	file := f.InOutput(pool, nodePath, purpose, reason)
	file.OnNode = true
	return file
}

// A Part makes some of a file's lines.
type Part = func() ([]byte, error)

func fixed(content []byte) Part { return func() ([]byte, error) { return content, nil } }

// AddParts adds a file whose lines are made piece by piece, and only when they are asked for.
func (f *Files) AddParts(file File, parts ...Part) {
	name := file.outputPath()
	if f.taken[name] {
		f.err = errors.Join(f.err, fmt.Errorf("two files would be written to %s: give one of them another path", name))
	}
	f.taken[name] = true
	file.Draft = defaults.Draft{Path: name, Parts: append([]Part{fixed([]byte(file.Header))}, parts...)}
	f.list = append(f.list, file)
}

// Add adds a file whose content is ready.
func (f *Files) Add(file File, content []byte) { f.AddParts(file, fixed(content)) }

// AddYAML adds a file of one or more documents. Each is encoded by itself, and only when it is asked for.
func (f *Files) AddYAML(file File, documents ...Document) {
	parts := make([]Part, len(documents))
	for i, doc := range documents {
		parts[i] = func() ([]byte, error) { return f.encode(doc, i == 0) }
	}
	f.AddParts(file, parts...)
}

// Encoded is a part that holds a document, with no separator before it.
func (f *Files) Encoded(doc Document) Part {
	return func() ([]byte, error) { return f.encode(doc, true) }
}

// AddConfig adds a component's config file, if it has one, where its --config flag points.
func (f *Files) AddConfig(pool string, c *defaults.Component) {
	if c.ConfigAPIVersion != "" {
		file := f.OnNode(pool, c.Setting("config").Value, ComponentConfig, "the --config of "+string(c.Name)+" names it")
		f.AddYAML(file, ConfigDocument(c, everySetting))
	}
}

// AddCompanions adds the files that the control plane's flags name.
func (f *Files) AddCompanions() {
	for _, companion := range f.Plan.Files {
		purpose, reason := Companion, "a flag of the control plane names it"
		if companion.Makes != "" {
			purpose, reason = Template, companion.Makes+" is made from it, with a key that only the nodes hold"
		}
		f.Add(f.OnNode(defaults.ControlPlanePool, companion.Path, purpose, reason), companion.Content)
	}
}
