package importer

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/kubewiz/kubewiz/internal/yaml/yamlfile"
)

// StdinName is the name that diagnostics give to standard input.
const StdinName = "<stdin>"

// Input is a file's name and content.
type Input struct {
	Path string
	Data []byte
	// found is true of a file that was in a folder, which may be about something else.
	found bool
	// unrelated is true of such a file in which a first look saw nothing of any format. It has no Data.
	unrelated bool
}

// Collect reads files, the configuration files below folders, and standard input for "-". It follows links,
// and takes each file once. It returns all that it could read, and an error that names the rest.
func (l *Loader) Collect(paths []string, stdin io.Reader) ([]Input, error) {
	w := &walk{loader: l, files: map[string]int{}, folders: map[string]bool{}}
	for _, path := range paths {
		w.argument(path)
	}
	read, listed := w.read(0, stdin), len(w.inputs)
	for _, in := range read {
		w.referred(in)
	}
	read = append(read, w.read(listed, stdin)...)
	return read, errors.Join(w.failures...)
}

// read reads the listed files from one on, and returns those that could be read.
func (w *walk) read(first int, stdin io.Reader) []Input {
	unread := Map(w.inputs[first:], func(in *Input) error {
		switch {
		case in.unrelated:
			return nil
		case in.found:
			return in.look(w.loader.hints())
		}
		read, err := ReadInput(in.Path, stdin)
		in.Path, in.Data = read.Path, read.Data
		return err
	})
	var read []Input
	for i, in := range w.inputs[first:] {
		if unread[i] == nil {
			read = append(read, in)
		}
	}
	w.failures = append(w.failures, unread...)
	return read
}

// referred lists the files that one names for some format, like files from a folder.
func (w *walk) referred(in Input) {
	for _, r := range w.loader.Readers {
		if r.Refers == nil || in.unrelated {
			continue
		}
		for _, file := range r.Refers(in.Path, in.Data) {
			if info, err := os.Stat(file); err == nil && info.Mode().IsRegular() {
				w.add(Input{Path: file, found: true}, realPath(file))
			}
		}
	}
}

// ReadInput reads a file, or standard input for "-".
func ReadInput(path string, stdin io.Reader) (Input, error) {
	if path == "-" {
		data, err := yamlfile.ReadAll(stdin)
		return Input{Path: StdinName, Data: data}, err
	}
	file, err := os.Open(path)
	if err != nil {
		return Input{Path: path}, err
	}
	data, err := yamlfile.ReadAll(file)
	return Input{Path: path, Data: data}, errors.Join(err, file.Close())
}

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// look reads a file from a folder, and keeps its content only if that or its path has a hint.
func (in *Input) look(hints *wordSet) error {
	file, err := os.Open(in.Path)
	if err != nil {
		return err
	}
	buffer := buffers.Get().(*bytes.Buffer)
	defer buffers.Put(buffer)
	buffer.Reset()
	_, err = buffer.ReadFrom(io.LimitReader(file, yamlfile.MaxBytes+1))
	text := buffer.Bytes()
	if bytes.HasPrefix(text, []byte("\xff\xfe")) || bytes.HasPrefix(text, []byte("\xfe\xff")) {
		text, _ = yamlfile.Text(in.Path, text[:min(len(text), yamlfile.MaxBytes)]) // What is no text has no hint.
	}
	if in.unrelated = !hints.anyIn(text) && !hints.anyIn([]byte(filepath.ToSlash(in.Path))); !in.unrelated {
		in.Data = bytes.Clone(buffer.Bytes())
	}
	return errors.Join(err, file.Close())
}

var (
	// configurationExtensions are the usual ones of the files that are read from a folder.
	configurationExtensions = []string{".yaml", ".yml", ".json", ".env", ".conf", ".manifest"}
	templateExtensions      = []string{".j2", ".jinja", ".jinja2", ".tpl", ".tmpl", ".tftpl", ".gotmpl", ".template", ".envsubst"}
	// ciFolders are read although their names begin with a dot, since they hold the clusters that tests run on.
	ciFolders = []string{".github", ".gitlab", ".ci", ".circleci", ".buildkite", ".devcontainer"}
)

// RenderedPath is a path with slashes, and without the extension of a template.
func RenderedPath(file string) string {
	file = filepath.ToSlash(file)
	if extension := path.Ext(file); slices.Contains(templateExtensions, extension) {
		return strings.TrimSuffix(file, extension)
	}
	return file
}

func (l *Loader) finds(file string) bool {
	extension := strings.ToLower(filepath.Ext(file))
	return slices.Contains(configurationExtensions, extension) || slices.Contains(templateExtensions, extension) || isScript(file) ||
		slices.ContainsFunc(l.Readers, func(r *Reader) bool { return r.Finds != nil && r.Finds(filepath.ToSlash(file)) })
}

// walk lists files. It knows each file and folder by its real path, which has no link in it.
type walk struct {
	loader   *Loader
	inputs   []Input
	failures []error
	// files gives each file's place in inputs.
	files   map[string]int
	folders map[string]bool
	// links wait until the rest has been listed, so that a file keeps its own name where it can.
	links []string
	// met counts the files that were found, repeated ones too.
	met int
}

func realPath(file string) string {
	absolute, _ := filepath.Abs(file) // Without a working folder, opening the file fails too.
	if resolved, err := filepath.EvalSymlinks(absolute); err == nil {
		return resolved
	}
	return absolute
}

func (w *walk) argument(name string) {
	top := realPath(name)
	if info, err := os.Stat(name); name == "-" || err != nil || !info.IsDir() {
		w.add(Input{Path: name}, top)
		return
	}
	if w.folders[top] {
		return
	}
	before := w.met + len(w.failures)
	w.folder(name, top)
	for ; len(w.links) > 0; w.links = w.links[1:] {
		w.link(w.links[0], top)
	}
	if w.met+len(w.failures) == before {
		w.failures = append(w.failures, fmt.Errorf("%s holds no configuration files", name))
	}
}

func (w *walk) add(in Input, resolved string) {
	w.met++
	if i, seen := w.files[resolved]; seen {
		w.inputs[i].found = w.inputs[i].found && in.found
		return
	}
	w.files[resolved] = len(w.inputs)
	w.inputs = append(w.inputs, in)
}

func (w *walk) folder(name, resolved string) {
	if w.folders[resolved] {
		w.met++
		return
	}
	w.folders[resolved] = true
	entries, err := os.ReadDir(name)
	if err != nil {
		w.failures = append(w.failures, err)
	}
	for _, entry := range entries {
		file, own := filepath.Join(name, entry.Name()), resolved+string(filepath.Separator)+entry.Name()
		switch {
		case strings.HasPrefix(entry.Name(), ".") && !slices.Contains(ciFolders, entry.Name()), entry.Name() == "node_modules":
		case entry.IsDir():
			w.folder(file, own)
		case entry.Type()&fs.ModeSymlink != 0:
			w.links = append(w.links, file)
		case entry.Type().IsRegular() && w.loader.finds(file):
			w.add(Input{Path: file, found: true}, own)
		}
	}
}

// link follows a link, unless it leads to a folder that holds the one being read.
func (w *walk) link(name, top string) {
	const separator = string(filepath.Separator)
	switch info, err := os.Stat(name); {
	case err == nil && info.IsDir():
		if resolved := realPath(name); !strings.HasPrefix(top+separator, strings.TrimSuffix(resolved, separator)+separator) {
			w.folder(name, resolved)
		}
	case !w.loader.finds(name):
	case errors.Is(err, fs.ErrPermission):
		w.failures = append(w.failures, err)
	case err != nil || info.Mode().IsRegular():
		w.add(Input{Path: name, found: true, unrelated: err != nil}, realPath(name))
	}
}
