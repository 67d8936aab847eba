package profile

import (
	"strconv"
	"strings"

	"github.com/kubewiz/kubewiz/defaults"
)

// origin is where a field got its value: a file and line, or --set or a variable, without a line.
type origin struct {
	file string
	line int
}

func (o origin) String() string {
	if o.line == 0 {
		return o.file
	}
	return o.file + ":" + strconv.Itoa(o.line)
}

// origins are keyed by originKey. The empty key stands for the whole profile.
type origins map[string]origin

var bracketsToDots = strings.NewReplacer("[", ".", "]", "")

// originKey makes the spellings of a path alike, so that cutting at a dot gives an ancestor.
func originKey(path string) string {
	if !strings.Contains(path, "[") {
		return path
	}
	return bracketsToDots.Replace(path)
}

// Locate gives each diagnostic that has no file the place of its field or, where the profile lacks
// that field, of the nearest section around it.
func (d *Document) Locate(diagnostics []defaults.Diagnostic) {
	for i := range diagnostics {
		diagnostic := &diagnostics[i]
		for key := originKey(diagnostic.Field); diagnostic.File == ""; key = key[:max(strings.LastIndexByte(key, '.'), 0)] {
			if at, ok := d.origins[key]; ok || key == "" {
				diagnostic.File, diagnostic.Line = at.file, at.line
				break
			}
		}
	}
}
