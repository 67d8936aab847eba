package engine

import (
	"path"
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults/catalog"
	"github.com/kubewiz/kubewiz/defaults/internal/flags"
	"github.com/kubewiz/kubewiz/defaults/model"
)

// crowdedFolders hold more than one component should see, so a file in one is mounted alone.
var crowdedFolders = []string{"/", "/etc", "/etc/kubernetes", "/home", "/opt", "/root", "/run", "/srv", "/tmp", "/usr", "/var", "/var/lib", "/var/run"}

// Mounts lists what a static pod must see of the host for its flags to work. A file's folder is
// mounted where that is safe, so that the pod sees the file's siblings, and sees the file replaced.
// The present mounts are the installer's own, and are left out.
func Mounts(c *Component, present []model.Mount) []model.Mount {
	if c.Image == "" || c.Name == model.CloudControllerManager {
		return nil
	}
	var wanted, added []model.Mount
	for i := range c.Settings {
		s := &c.Settings[i]
		if s.Implied || !flags.TakesPath(s.Flag) {
			continue
		}
		for _, file := range catalog.Items(s.Value) {
			// tls-sni-cert-key may follow its files with host names.
			if file, _, _ = strings.Cut(file, ":"); path.IsAbs(file) {
				wanted = append(wanted, mountFor(s.Flag, path.Clean(file), present))
			}
		}
	}
	slices.SortStableFunc(wanted, func(a, b model.Mount) int { return strings.Compare(a.Path, b.Path) })

	for _, mount := range wanted {
		if i := slices.IndexFunc(added, func(m model.Mount) bool { return m.Path == mount.Path }); i >= 0 {
			added[i].Writable = added[i].Writable || mount.Writable
		} else if !covered(mount, present) && !covered(mount, added) {
			mount.Name = mountName(mount.Path, added)
			added = append(added, mount)
		}
	}
	return added
}

func mountFor(flag, file string, present []model.Mount) model.Mount {
	writable := flag == "audit-log-path" || flag == "log-file" || flag == "log-dir" || flag == "cert-dir" || flag == "flex-volume-plugin-dir"
	switch folder := path.Dir(file); {
	case strings.HasSuffix(flag, "-dir"):
		return model.Mount{Path: file, Folder: true, Writable: writable}
	case slices.Contains(crowdedFolders, folder) || slices.ContainsFunc(present, func(m model.Mount) bool { return m.Path == folder }):
		return model.Mount{Path: file, Writable: writable}
	default:
		return model.Mount{Path: folder, Folder: true, Writable: writable}
	}
}

// covered reports whether one of the others makes a mount needless.
func covered(m model.Mount, others []model.Mount) bool {
	return slices.ContainsFunc(others, func(other model.Mount) bool {
		return (other.Writable || !m.Writable) && (m.Path == other.Path || other.Folder && strings.HasPrefix(m.Path, other.Path+"/"))
	})
}

// mountName makes a volume's name, a DNS label, from its path.
func mountName(hostPath string, taken []model.Mount) string {
	words := strings.FieldsFunc(strings.ToLower(hostPath), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	name := strings.Join(words, "-")
	name = strings.TrimLeft(name[max(0, len(name)-48):], "-")
	for name == "" || slices.ContainsFunc(taken, func(m model.Mount) bool { return m.Name == name }) {
		name += "x"
	}
	return name
}
