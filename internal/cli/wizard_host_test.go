package cli

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/internal/dev/testkit"
	"github.com/kubewiz/kubewiz/internal/profile"
	"github.com/kubewiz/kubewiz/wizard"
)

func writeTemporary(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	testkit.Must(t, os.WriteFile(path, []byte(content), 0o644))
	return path
}

// writeEdited writes what the host opened with one more answer, and names the files in the way.
func writeEdited(t *testing.T, host *wizardHost, path, value string) []string {
	t.Helper()
	w := wizard.New(host.document.Profile)
	testkit.Must(t, w.Apply(wizard.Set(path, value)))
	inTheWay, err := host.Write(w.Profile(), host.dir, false)
	testkit.Must(t, err)
	return inTheWay
}

func TestAnOpenedProfileIsEditedInPlace(t *testing.T) {
	const byHand = "# Ask the network team first.\nname: lab\nkubernetesVersion: 1.36.2\nnetworking: {plugin: cilium}\n"
	path := writeTemporary(t, "lab.yaml", byHand)
	host := newHost(t, path)
	writeEdited(t, host, "features.audit", "true")
	if saved := testkit.Read(t, path); !strings.HasPrefix(string(saved), byHand) || !strings.Contains(string(saved), "audit: true") {
		t.Errorf("saved:\n%s", saved)
	}

	testkit.Must(t, os.WriteFile(path, []byte(byHand+"# A colleague was here.\n"), 0o644))
	if inTheWay := writeEdited(t, host, "features.audit", "true"); !slices.Equal(inTheWay, []string{path}) {
		t.Errorf("an edit made meanwhile would be lost unasked: %v", inTheWay)
	}
}

func TestAFreshStartAsksBeforeItReplacesASavedProfile(t *testing.T) {
	host := newHost(t, "")
	writeEdited(t, host, "features.audit", "true")
	written := filesUnder(t, ".")

	second := &wizardHost{wizardOptions: host.wizardOptions}
	if _, err := second.open(streams{err: t.Output()}); err != nil {
		t.Fatal(err)
	}
	if inTheWay := writeEdited(t, second, "networking.plugin", "cilium"); !slices.Equal(inTheWay, []string{host.saved}) || len(filesUnder(t, ".")) != len(written) {
		t.Errorf("in the way: %v", inTheWay)
	}
}

func TestExistingConfigurationIsNeverSavedOver(t *testing.T) {
	const existing = "apiVersion: kubeadm.k8s.io/v1beta4\nkind: ClusterConfiguration\nclusterName: old\nkubernetesVersion: v1.34.1\nnetworking: {podSubnet: 10.200.0.0/16}\n"
	path := writeTemporary(t, "kubeadm.yaml", existing)
	host := newHost(t, path)
	if notes := host.importText(); !strings.Contains(notes, "do not name the network plugin") {
		t.Errorf("the import's guess is not told: %q", notes)
	}
	writeEdited(t, host, "features.audit", "true")
	if now := testkit.Read(t, path); string(now) != existing || filepath.Base(host.saved) != "old.yaml" {
		t.Errorf("saved as %s, and the input is now:\n%s", host.saved, now)
	}
	if !strings.Contains(filesUnder(t, host.dir)["kubeadm.yaml"], "10.200.0.0/16") {
		t.Error("the pod range was not carried over")
	}
}

func TestATypedTildeIsTheHomeFolder(t *testing.T) {
	host := newHost(t, "")
	host.dir = "~/clusters"
	writeEdited(t, host, "name", "lab")
	if home, _ := os.UserHomeDir(); host.dir != filepath.Join(home, "clusters") {
		t.Errorf("written to %s", host.dir)
	}
}

func TestAnswersAreKeptEvenIfTheirFileCannotBeEdited(t *testing.T) {
	host := newHost(t, "")
	host.document = profile.Parse("odd.yaml", []byte("name: ["))
	if err := host.keepUnfinished(streams{out: io.Discard, err: io.Discard}, wizard.New(defaults.Profile{Name: "lab"})); !errors.Is(err, errCancelled) {
		t.Fatal(err)
	}
	if kept, err := host.Load("lab" + unfinishedMark); err != nil || kept.Name != "lab" {
		t.Errorf("kept %q, %v", kept.Name, err)
	}
}
