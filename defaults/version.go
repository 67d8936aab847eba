package defaults

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/kubewiz/kubewiz/defaults/catalog"
)

// Version is a Kubernetes 1.x version. Rules compare Minor alone.
type Version struct {
	Minor, Patch int
	// Suffix is the pre-release and build part, with its leading - or +.
	Suffix string
}

var versionPattern = regexp.MustCompile(`^[vV]?1\.(0|[1-9]\d{0,2})(?:\.(0|[1-9]\d{0,3})([-+][0-9A-Za-z][-+.0-9A-Za-z]*)?)?$`)

// ParseVersion reads 1.36, 1.36.2 or v1.36.2-rc.1. A bare minor gets a patch that never changes.
func ParseVersion(text string) (Version, error) {
	match := versionPattern.FindStringSubmatch(strings.TrimSpace(text))
	if match == nil {
		return Version{}, fmt.Errorf("%q is not a Kubernetes version", text)
	}
	// The pattern admits short runs of digits only.
	minor, _ := strconv.Atoi(match[1])
	if match[2] == "" {
		return Version{Minor: minor, Patch: catalog.Patch(minor)}, nil
	}
	patch, _ := strconv.Atoi(match[2])
	return Version{Minor: minor, Patch: patch, Suffix: match[3]}, nil
}

// String gives the version without a leading v.
func (v Version) String() string {
	return "1." + strconv.Itoa(v.Minor) + "." + strconv.Itoa(v.Patch) + v.Suffix
}

// Minors returns the oldest and newest minors that the target is known to take.
func (t Target) Minors() (oldest, newest int) {
	if t == Plain {
		return 6, catalog.Newest()
	}
	return 24, catalog.Newest()
}

// imageTag spells a version as image tags do, which cannot hold a plus sign.
func imageTag(version Version) string { return strings.ReplaceAll(version.String(), "+", "_") }
