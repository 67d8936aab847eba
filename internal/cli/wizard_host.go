package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/internal/export"
	"github.com/kubewiz/kubewiz/internal/importer"
	"github.com/kubewiz/kubewiz/internal/output"
	"github.com/kubewiz/kubewiz/internal/profile"
	"github.com/kubewiz/kubewiz/tui"
	"github.com/kubewiz/kubewiz/wizard"
)

// unfinishedMark follows the name of answers that were kept from a run that wrote nothing.
const unfinishedMark = " (unfinished)"

// wizardHost does the reading and writing for the wizard and for line mode.
type wizardHost struct {
	wizardOptions
	document *profile.Document
	// known holds what each profile was when this run read or wrote it. Any other content is someone else's work.
	known map[string][]byte
	// importNotes tell what an import left out.
	importNotes []defaults.Diagnostic

	// The rest tells of the last write.
	plan    defaults.Plan
	saved   string
	changes []output.Change
}

var _ tui.Drafter = (*wizardHost)(nil)

// open reads what the arguments name. It gives nil for a fresh start.
func (h *wizardHost) open(s streams) (*defaults.Profile, error) {
	var err error
	if h.profile == "" {
		h.document = profile.Parse("", []byte(blankProfile))
		blank := h.document.Profile
		if err = applyOverrides(s, h.document, h.sets); reflect.DeepEqual(h.document.Profile, blank) {
			return nil, err
		}
	} else {
		h.document, h.importNotes, err = openProfile(s, h.profile, h.sets)
	}
	if err != nil {
		return nil, err
	}
	// What could not be read would be lost on saving.
	if printDiagnostics(s.err, h.document.Diagnostics); importer.HasErrors(h.document.Diagnostics) {
		return nil, errFindings
	}
	h.remember(h.document.File)
	return &h.document.Profile, nil
}

// importText tells, before anything is written, what an import found and left out. It is empty if there is nothing.
func (h *wizardHost) importText() string {
	if len(h.importNotes) == 0 {
		return ""
	}
	var text strings.Builder
	text.WriteString("The files were read into a profile, and stay as they are.\n\n")
	printDiagnostics(&text, h.importNotes)
	return text.String()
}

func (h *wizardHost) remember(path string) {
	content, _ := os.ReadFile(path) // If it cannot be read now, overwriting it is confirmed later.
	h.known = map[string][]byte{filepath.Clean(path): content}
}

// Saved lists unfinished answers, then saved profiles. A folder that cannot be listed offers none.
func (h *wizardHost) Saved() []string {
	var names []string
	if folder, err := settingsPath(unfinishedFolder); err == nil {
		entries, _ := os.ReadDir(folder)
		for _, entry := range entries {
			if name, ok := strings.CutSuffix(entry.Name(), ".yaml"); ok {
				names = append(names, name+unfinishedMark)
			}
		}
	}
	saved, _ := profile.Names()
	return append(names, saved...)
}

func (h *wizardHost) read(name string) (*profile.Document, error) {
	path := profile.SavedPath(name)
	if stem, ok := strings.CutSuffix(name, unfinishedMark); ok {
		path, _ = settingsPath(unfinishedFolder, stem+".yaml") // Saved found it there.
	}
	if path == "" {
		return nil, noSuchInput(name)
	}
	document, err := readProfile(streams{}, path)
	if err != nil {
		return nil, err
	}
	for _, d := range document.Diagnostics {
		if d.Severity == defaults.Error {
			return nil, fmt.Errorf("%s:%d: %s", d.File, d.Line, d.Message)
		}
	}
	return document, nil
}

func (h *wizardHost) Load(name string) (defaults.Profile, error) {
	document, err := h.read(name)
	if err != nil {
		return defaults.Profile{}, err
	}
	return document.Profile, nil
}

func (h *wizardHost) Adopt(name string) (defaults.Profile, error) {
	document, err := h.read(name)
	if err != nil {
		return defaults.Profile{}, err
	}
	h.document = document
	h.remember(document.File)
	return document.Profile, nil
}

func (h *wizardHost) Render(plan *defaults.Plan) ([]defaults.File, error) { return export.Render(plan) }

func (h *wizardHost) DraftFiles(plan *defaults.Plan) ([]defaults.Draft, error) {
	return export.Drafts(plan)
}

func (h *wizardHost) resumed() bool {
	folder, err := settingsPath(unfinishedFolder)
	return err == nil && filepath.Dir(h.document.File) == folder
}

// home is where the profile is saved, unless that is among the saved ones under its cluster's name.
func (h *wizardHost) home() string {
	if h.save != "" || h.resumed() {
		return h.save
	}
	return h.document.File
}

// fileNameOf keeps any name, even one with errors, inside its folder.
func fileNameOf(cluster string) string {
	return fmt.Sprintf("%.200s.yaml", strings.TrimLeft(url.QueryEscape(cluster), "."))
}

func (h *wizardHost) DraftProfile(p defaults.Profile) (string, defaults.Draft, error) {
	encode := func() ([]byte, error) { return h.document.Encode(p) }
	saved := defaults.Draft{Path: h.home(), Parts: []func() ([]byte, error){encode}}
	if saved.Path == "" {
		folder, err := profile.Folder()
		if err != nil {
			return h.dir, saved, fmt.Errorf("%w; name a file with --save", err)
		}
		saved.Path = filepath.Join(folder, fileNameOf(p.Name))
	}
	return h.dir, saved, nil
}

func (h *wizardHost) Destination(p defaults.Profile) (string, defaults.File, error) {
	folder, draft, err := h.DraftProfile(p)
	if err != nil {
		return folder, defaults.File{}, err
	}
	saved, err := draft.File()
	return folder, saved, err
}

func (h *wizardHost) Write(p defaults.Profile, dir string, overwrite bool) ([]string, error) {
	// The folder may have been typed in the wizard, where no shell reads a tilde.
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(dir+"/", "~/") {
		dir = filepath.Join(home, dir[1:])
	}
	plan := defaults.Resolve(p)
	files, err := export.Render(&plan)
	if err != nil {
		return nil, err
	}
	_, saved, err := h.Destination(p)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(files, func(file defaults.File) bool { return samePath(filepath.Join(dir, file.Path), saved.Path) }) {
		return nil, fmt.Errorf("%s would be both the profile and one of its files", saved.Path)
	}
	if !overwrite {
		if inTheWay, err := h.inTheWay(dir, files, saved); err != nil || len(inTheWay) > 0 {
			return inTheWay, err
		}
	}
	// The answers go first: the files can be made again from them.
	if err := output.WriteFile(saved.Path, saved.Content); err != nil {
		return nil, err
	}
	h.remember(saved.Path)
	changes, err := output.Write(dir, files, overwrite)
	if err == nil {
		h.plan, h.saved, h.changes, h.dir = plan, saved.Path, changes, dir
	}
	return nil, err
}

func samePath(a, b string) bool {
	a, errA := filepath.Abs(a)
	b, errB := filepath.Abs(b)
	return errors.Join(errA, errB) == nil && a == b
}

func (h *wizardHost) inTheWay(dir string, files []defaults.File, saved defaults.File) ([]string, error) {
	changes, err := output.Compare(dir, files)
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, change := range changes {
		if change.Foreign {
			paths = append(paths, filepath.Join(dir, change.Path))
		}
	}
	switch old, err := os.ReadFile(saved.Path); {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return nil, err
	case !bytes.Equal(old, saved.Content) && !bytes.Equal(old, h.known[filepath.Clean(saved.Path)]):
		paths = append(paths, saved.Path)
	}
	return paths, nil
}

func (h *wizardHost) RememberTheme(name string) error {
	path, err := settingsPath(themeFile)
	if err != nil {
		return err
	}
	return output.WriteFile(path, []byte(name+"\n"))
}

// finish prints, into the scrollback, what was written or how to go on.
func (h *wizardHost) finish(s streams, outcome tui.Outcome, state *wizard.Wizard) error {
	switch {
	case outcome == tui.Written:
		return h.reportWritten(s)
	case outcome == tui.Interrupted && state.Edited():
		return h.keepUnfinished(s, state)
	}
	fmt.Fprintln(s.err, "Nothing was written.")
	return errCancelled
}

func (h *wizardHost) reportWritten(s streams) error {
	if h.resumed() && !samePath(h.document.File, h.saved) {
		_ = os.Remove(h.document.File) // If it stays, it is only offered once more.
	}
	printDiagnostics(s.err, h.plan.Diagnostics)
	replayed := h.saved
	if profile.Find(h.plan.Name) == h.saved {
		replayed = h.plan.Name
	}
	fmt.Fprintln(s.out, safeLines("Saved the profile as "+h.saved+"\n"))
	return reportWritten(s.out, &h.plan, h.changes, h.dir, replayed)
}

// keepUnfinished saves the answers for the next run or, where that fails too, prints them.
func (h *wizardHost) keepUnfinished(s streams, state *wizard.Wizard) error {
	content, err := h.document.Encode(state.Answers())
	if err != nil {
		content, err = profile.Encode(state.Answers()) // The opened file's layout may be what is in the way.
	}
	if err != nil {
		return fmt.Errorf("the answers could not be kept: %w", err)
	}
	path, err := settingsPath(unfinishedFolder, fileNameOf(state.Plan().Name))
	if err == nil {
		err = output.WriteFile(path, content)
	}
	if err != nil {
		fmt.Fprintln(s.err, safeLines("The answers could not be kept: "+err.Error()+"\nSave what follows in a file, and open that with kubewiz."))
		fmt.Fprint(s.out, safeLines(string(content)))
		return errCancelled
	}
	if h.resumed() && h.document.File != path {
		_ = os.Remove(h.document.File) // The cluster was renamed. If it stays, it is only offered once more.
	}
	command := "kubewiz " + export.ShellWord(path)
	if h.home() != "" {
		command += " --save " + export.ShellWord(h.home())
	}
	if h.dir != defaultOutput {
		command += " -o " + export.ShellWord(h.dir)
	}
	fmt.Fprintln(s.err, safeLines("Your answers are kept, and the start screen offers them. Or go on with:\n  "+command))
	return errCancelled
}
