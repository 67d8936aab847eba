package linemode

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/defaults/catalog"
	"github.com/kubewiz/kubewiz/internal/profile"
	"github.com/kubewiz/kubewiz/internal/report"
	"github.com/kubewiz/kubewiz/preview"
	"github.com/kubewiz/kubewiz/wizard"
)

// Command is a word that works at any question of line mode.
type Command struct {
	// Args names its arguments, and Does is its line of help.
	Word, Args, Does string
	run              func(l *dialogue, args string) error
}

// Commands lists them in the order of the help.
func Commands() []Command {
	plain := func(run func(l *dialogue)) func(*dialogue, string) error {
		return func(l *dialogue, _ string) error { run(l); return nil }
	}
	return []Command{
		{"back", "", "Go to the question before", plain(func(l *dialogue) { l.Move(-1) })},
		{"find", "TEXT", "Find any question, flag, field or gate, by name or by need", (*dialogue).find},
		{"step", "N", "Go to a step, by its number or name", (*dialogue).step},
		{"more", "", "Show or hide the step's advanced questions", plain((*dialogue).Unfold)},
		{"default", "", "Reset this answer to its default", func(l *dialogue, _ string) error { return l.Apply(l.Answer("")) }},
		{"fix", "", "Fix the problem, as suggested", (*dialogue).fix},
		{"undo", "", "Undo the last change", func(l *dialogue, _ string) error { return l.undoOrRedo(l.Undo, "undo") }},
		{"redo", "", "Redo it", func(l *dialogue, _ string) error { return l.undoOrRedo(l.Redo, "redo") }},
		{"why", "[COMPONENT] [NAME]", "Say what this question decides, or explain a component, flag or gate", (*dialogue).why},
		{"changes", "", "List what the last change did", plain(func(l *dialogue) { l.sayDifference(l.Before(), l.Plan()) })},
		{"show", "[TEXT]", "Print the preview, or its lines that contain the text", (*dialogue).show},
		{"map", "", "Print the address map and its gauges", plain(func(l *dialogue) { l.say(preview.AddressText(l.Plan().Addresses, 78)) })},
		{"report", "", "Print the report on the CIS controls", plain(func(l *dialogue) { l.say(report.ControlsText(defaults.CISControls(l.Plan()))) })},
		{"yaml", "", "Print the files to be written", (*dialogue).yaml},
		{"compare", "WHAT", "List the differences from another version, cloud, plugin, installer or saved profile", (*dialogue).compare},
		{"set", "PATH=VALUE", "Set any field or flag, as --set does; with no value, remove it", (*dialogue).set},
		{"unset", "COMPONENT NAME", "Remove a default; kubelet@POOL names one pool's", (*dialogue).unset},
		{"reset", "COMPONENT NAME", "Go back to the default of a flag that you set or unset", (*dialogue).reset},
		{"folder", "DIR", "Change the output folder", func(l *dialogue, args string) error { l.folder = args; return nil }},
		{"help", "", "List these words", plain((*dialogue).help)},
		{"quit", "", "Quit, keeping the answers for next time", plain(func(l *dialogue) { l.ended = true })},
	}
}

// runCommand runs a line if it is a command, with the arguments that the command takes.
func (l *dialogue) runCommand(text string) bool {
	word, args, _ := strings.Cut(text, " ")
	if args = strings.TrimSpace(args); word == "?" {
		word = "help"
	}
	for _, c := range Commands() {
		switch {
		case c.Word != word || c.Args == "" && args != "":
			continue
		case args == "" && c.Args != "" && c.Args[0] != '[':
			l.say("Type " + c.Word + " " + c.Args + ". " + c.Does + ".")
		default:
			l.sayError(c.run(l, args))
		}
		return true
	}
	return false
}

// undoOrRedo makes the move, and says on which step the change was made.
func (l *dialogue) undoOrRedo(move func() (wizard.Step, bool), verb string) error {
	step, moved := move()
	if !moved {
		return errors.New("there is nothing to " + verb)
	}
	l.say("That change was made on the " + step.String() + " step.")
	return nil
}

func (l *dialogue) help() {
	for _, c := range Commands() {
		l.say("  " + strings.TrimSpace(c.Word+" "+c.Args) + ": " + c.Does + ".")
	}
	l.say(`To give one of these words as an answer, put it in double quotes.`)
}

func (l *dialogue) step(which string) error {
	for step := wizard.Cluster; step <= wizard.Review; step++ {
		if strings.EqualFold(which, step.String()) || which == fmt.Sprint(int(step)+1) {
			l.Open(step)
			return nil
		}
	}
	return fmt.Errorf("there is no step %s: they go from 1 to %d", which, wizard.Review+1)
}

func (l *dialogue) fix(string) error {
	q, asked := l.Current()
	d, ok := firstFixable(wizard.Problems(l.Plan(), func(d defaults.Diagnostic) bool { return !asked || q.Concerns(d) }))
	if !ok {
		return errors.New("nothing here has a suggested value")
	}
	return l.Apply(wizard.Mend(d))
}

// show ignores case and hyphens, so that max-pods finds maxPods.
func (l *dialogue) show(filter string) error {
	bare := func(text string) string { return strings.ToLower(strings.ReplaceAll(text, "-", "")) }
	var shown strings.Builder
	for panel := range strings.SplitSeq(preview.Text(l.Plan()), "\n\n") {
		heading, rows, _ := strings.Cut(panel, "\n")
		kept := slices.DeleteFunc(strings.Split(rows, "\n"), func(row string) bool { return !strings.Contains(bare(heading+row), bare(filter)) })
		if len(kept) > 0 {
			shown.WriteString(heading + "\n" + strings.Join(kept, "\n") + "\n")
		}
	}
	l.say(cmp.Or(shown.String(), "No line contains "+filter+"."))
	return nil
}

func (l *dialogue) yaml(string) error {
	plan := defaults.Resolve(l.Profile())
	files, err := l.host.Render(&plan)
	for _, file := range files {
		l.say("File " + file.Path + ":\n" + string(file.Content))
	}
	return err
}

func (l *dialogue) sayDifference(before, after *defaults.Plan) {
	l.say(cmp.Or(preview.DiffText(before, after), "Nothing differs."))
}

func (l *dialogue) compare(with string) error {
	other, err := l.alternative(with)
	if err == nil {
		l.sayDifference(l.Plan(), other)
		report.Diagnostics(l.out, wizard.Breaks(l.Plan(), other))
	}
	return err
}

func (l *dialogue) alternative(name string) (*defaults.Plan, error) {
	if _, err := defaults.ParseVersion(name); err == nil {
		return l.Try(wizard.Set("kubernetesVersion", name))
	}
	for _, other := range l.Alternatives() {
		if other.Value == name {
			return l.Try(wizard.Set(other.Path, name))
		}
	}
	answers, err := l.host.Load(name)
	return wizard.New(answers).Plan(), err
}

func (l *dialogue) set(assignment string) error {
	path, value, ok := profile.CutAssignment(assignment)
	if !ok {
		return errors.New("write it as PATH=VALUE, such as components.kubelet.flags[max-pods]=50")
	}
	return l.Apply(func(p *defaults.Profile) error { return profile.Set(p, path, cmp.Or(value, "null")) })
}

func (l *dialogue) unset(args string) error {
	o, err := l.parseOverride(args)
	if err != nil {
		return err
	}
	edit, err := l.Remove(o, "")
	if err != nil {
		return err
	}
	return l.Apply(edit)
}

func (l *dialogue) reset(args string) error {
	o, err := l.parseOverride(args)
	if err != nil {
		return err
	}
	return l.Apply(o.Reset())
}

func (l *dialogue) parseOverride(args string) (wizard.Override, error) {
	where, name, _ := strings.Cut(args, " ")
	component, pool, _ := strings.Cut(where, "@")
	o := wizard.Override{Component: defaults.ComponentName(component), Pool: pool, Kind: catalog.FlagKind, Name: catalog.FlagName(name)}
	known := catalog.For(component, l.Plan().Version.Minor)
	switch {
	case o.Name == "" || pool != "" && o.Component != defaults.Kubelet:
		return o, errors.New("name a component, or kubelet@POOL, and then a flag")
	case known.Gate(o.Name) != nil:
		o.Kind = catalog.GateKind
	case known.Flag(o.Name) == nil && known.Field(o.Name) != nil:
		o.Kind = catalog.FieldKind
	}
	return o, nil
}
