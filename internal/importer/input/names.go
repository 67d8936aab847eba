package input

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
)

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

func (f *Finder) finds(file string) bool {
	extension := strings.ToLower(filepath.Ext(file))
	return slices.Contains(configurationExtensions, extension) || slices.Contains(templateExtensions, extension) || IsScript(file) ||
		slices.ContainsFunc(f.Finds, func(finds func(string) bool) bool { return finds(filepath.ToSlash(file)) })
}

// Stem is a file's name without its folder and extension.
func Stem(file string) string {
	file = RenderedPath(file)
	return strings.TrimSuffix(filepath.Base(file), filepath.Ext(file))
}

// IsScript reports whether a file is a shell script, by its name.
func IsScript(name string) bool { return path.Ext(name) == ".sh" || path.Ext(name) == ".bash" }
