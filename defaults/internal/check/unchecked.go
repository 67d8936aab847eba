package check

import (
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults/model"
)

// uncheckedSettings are those of the user's of which kubewiz cannot say whether a program takes them.
type uncheckedSettings struct {
	// field is where the first of them was given.
	field    string
	subjects []string
}

// leaveUnchecked records something that cannot be judged, for one note about all of them.
func (ck *Checker) leaveUnchecked(field, subject string) {
	if ck.unchecked.field == "" {
		ck.unchecked.field = field
	}
	if !slices.Contains(ck.unchecked.subjects, subject) {
		ck.unchecked.subjects = append(ck.unchecked.subjects, subject)
	}
}

func (ck *Checker) noteUnchecked() {
	if len(ck.unchecked.subjects) > 0 {
		ck.Note(model.CodeNotChecked, ck.unchecked.field, "not checked: "+strings.Join(ck.unchecked.subjects, "; "), "try the files on one machine first")
	}
}
