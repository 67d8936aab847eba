package report

import (
	"strings"
	"sync"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/docs"
)

// Meanings gives the manual's sentence for each code.
var Meanings = sync.OnceValue(func() map[defaults.Code]string {
	meanings := map[defaults.Code]string{}
	_, table, _ := strings.Cut(docs.Diagnostics, "| Code | Meaning |")
	for row := range strings.Lines(table) {
		if code, meaning, ok := strings.Cut(strings.TrimPrefix(row, "| `"), "` | "); ok {
			meanings[defaults.Code(code)] = strings.ReplaceAll(strings.TrimRight(meaning, " |\r\n"), `\|`, "|")
		}
	}
	return meanings
})
