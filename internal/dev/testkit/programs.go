package testkit

import (
	"testing"

	"github.com/kubewiz/kubewiz/internal/dev/programs"
)

// EachRelease installs each release that K8S_MINORS names, from the oldest minor given, and runs a test on it.
func EachRelease(t *testing.T, oldest int, test func(*testing.T, programs.Release)) {
	t.Helper()
	releases, err := programs.Chosen()
	Must(t, err)
	for _, release := range releases {
		t.Run(release.Name(), func(t *testing.T) {
			if release.Minor < oldest {
				t.Skipf("skipped: not checked before 1.%d", oldest)
			}
			Must(t, release.Install(t.Context()))
			test(t, release)
		})
	}
}

// Sandbox makes one that lasts as long as the test.
func Sandbox(t *testing.T) *programs.Sandbox {
	t.Helper()
	box, err := programs.NewSandbox()
	Must(t, err)
	t.Cleanup(box.Close)
	return box
}
