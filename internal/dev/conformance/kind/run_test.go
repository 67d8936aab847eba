//go:build conformance

package kind

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/kubewiz/kubewiz/defaults/model"
	"github.com/kubewiz/kubewiz/internal/dev/programs"
	"github.com/kubewiz/kubewiz/internal/dev/testkit"
)

// node is what kind made of one node.
type node struct {
	// documents are those of its kubeadm file, by kind.
	documents map[string]model.Tree
	// mounted holds the files that kind mounts, by their path on the node.
	mounted map[string][]byte
}

// create runs kind on the files, and returns the nodes by what follows the cluster's name in theirs. The error is kind's refusal.
func create(t *testing.T, name string, files map[string][]byte) (map[string]node, error) {
	t.Helper()
	kind, err := programs.InstallKind(t.Context())
	testkit.Must(t, err)
	box := testkit.Sandbox(t)
	for path, content := range files {
		testkit.Must(t, box.WriteFile(path, content))
	}
	testkit.Must(t, box.WriteFile("bin/docker", testkit.Read(t, "testdata/docker")))
	testkit.Must(t, os.Chmod(box.Path("bin/docker"), 0o755))
	_, stopped := box.Run(t.Context(), "env", "PATH="+box.Path("bin")+":/usr/bin:/bin", "KIND_EXPERIMENTAL_PROVIDER=docker",
		kind, "create", "cluster", "--retain", "--config", "kind.yaml", "--kubeconfig", "kubeconfig")
	configs, _ := filepath.Glob(box.Path("*.conf")) // The pattern is sound.
	if len(configs) == 0 {
		return nil, fmt.Errorf("kind wrote no kubeadm file: %w", stopped)
	}
	nodes := map[string]node{}
	for _, config := range configs {
		stem := strings.TrimSuffix(config, ".conf")
		n := node{documents: map[string]model.Tree{}, mounted: map[string][]byte{}}
		for _, document := range documentsOf(t, string(testkit.Read(t, config))) {
			n.documents[fmt.Sprint(document["kind"])] = document
		}
		for _, mount := range ownMount.FindAllStringSubmatch(string(testkit.Read(t, stem+".run")), -1) {
			if info, err := os.Stat(mount[1]); err == nil && info.IsDir() {
				continue // kubeadm reads nothing from the folder of mirrors.
			}
			if n.mounted[mount[2]], err = os.ReadFile(mount[1]); err != nil {
				return nil, fmt.Errorf("a mount has no file: %w", err)
			}
		}
		nodes[strings.TrimPrefix(filepath.Base(stem), name+"-")] = n
	}
	return nodes, nil
}

var (
	ownMount      = regexp.MustCompile(`(?m)^--volume=([^:]+):([^:\n]+)`)
	documentBreak = regexp.MustCompile(`(?m)^---`)
	// skippedPart is how kubeadm says that it passed over a part of its file.
	skippedPart = regexp.MustCompile(`(?m)^.*(error unmarshaling configuration|strict decoding error).*$`)
)

func documentsOf(t *testing.T, text string) []model.Tree {
	t.Helper()
	var documents []model.Tree
	for _, part := range documentBreak.Split(text, -1) {
		var document model.Tree
		if yaml.Unmarshal([]byte(part), &document) == nil && document["kind"] != nil {
			documents = append(documents, document)
		}
	}
	return documents
}

// kubeadm runs phases of kubeadm init in a root folder that has the node's mounts. It returns what they print, and that folder.
func (n node) kubeadm(t *testing.T, release programs.Release, phases ...string) (printed, root string, err error) {
	t.Helper()
	box := testkit.Sandbox(t)
	var config []byte
	for _, document := range n.documents {
		text, err := yaml.Marshal(document)
		testkit.Must(t, err)
		config = append(append(config, "---\n"...), text...)
	}
	testkit.Must(t, box.WriteFile("kubeadm.conf", config[len("---\n"):]))
	for path, content := range n.mounted {
		testkit.Must(t, box.WriteFile(path, content))
	}
	for _, phase := range phases {
		args := slices.Concat([]string{"--map-root-user", release.Path(programs.Kubeadm), "init", "phase"}, strings.Fields(phase), []string{"--config=/kubeadm.conf", "--rootfs=" + box.Dir})
		output, err := box.Run(t.Context(), "unshare", args...)
		if complaint := skippedPart.FindString(output); err != nil || complaint != "" {
			return "", "", fmt.Errorf("kubeadm %s: %s %w", phase, complaint, err)
		}
		printed += output
	}
	return printed, box.Dir, nil
}
