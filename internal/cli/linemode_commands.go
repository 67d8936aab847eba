package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/defaults/catalog"
	"github.com/kubewiz/kubewiz/internal/profile"
	"github.com/kubewiz/kubewiz/preview"
	"github.com/kubewiz/kubewiz/wizard"
)

// lineCommand is a word that works at any question of line mode.
type lineCommand struct {
	word, args, does string
	run              func(l *lineMode, args string) error
}

func lineCommands() []lineCommand {
	plain := func(run func(l *lineMode)) func(*lineMode, string) error {
		return func(l *lineMode, _ string) error { run(l); return nil }
	}
	return []lineCommand{
		{"back", "", "Go to the question before", plain(func(l *lineMode) { l.Move(-1) })},
		{"step", "N", "Go to a step, by its number or name", (*lineMode).step},
		{"more", "", "Show or fold the step's advanced questions", plain((*lineMode).Unfold)},
		{"default", "", "Return this answer to its default", func(l *lineMode, _ string) error { return l.Apply(l.Answer("")) }},
		{"fix", "", "Take the suggested value, or drop the setting at fault", (*lineMode).fix},
		{"undo", "", "Take back the last change", func(l *lineMode, _ string) error { return l.travel(l.Undo, "undo") }},
		{"redo", "", "Make it again", func(l *lineMode, _ string) error { return l.travel(l.Redo, "redo") }},
		{"why", "[COMPONENT] [NAME]", "Say what this question decides, or explain a component, flag or gate", (*lineMode).why},
		{"changes", "", "List what the last change did", plain(func(l *lineMode) { l.sayDifference(l.Before(), l.Plan()) })},
		{"show", "[TEXT]", "Print the preview, or its lines that hold the text", (*lineMode).show},
		{"map", "", "Print the address map and its gauges", plain(func(l *lineMode) { l.say(preview.AddressText(l.Plan().Addresses, 78)) })},
		{"report", "", "Print the report on the CIS controls", plain(func(l *lineMode) { l.say(controlsText(defaults.CISControls(l.Plan()))) })},
		{"yaml", "", "Print the files to be written", (*lineMode).yaml},
		{"compare", "WHAT", "List the differences from another version, cloud, plugin, target or saved profile", (*lineMode).compare},
		{"set", "PATH=VALUE", "Set any field or flag, as --set does; with no value, take it out", (*lineMode).set},
		{"unset", "COMPONENT NAME", "Remove a default; kubelet@POOL names one pool's", func(l *lineMode, args string) error { return l.override(args, wizard.Override.Unset) }},
		{"reset", "COMPONENT NAME", "Take away your override or unset", func(l *lineMode, args string) error { return l.override(args, wizard.Override.Reset) }},
		{"folder", "DIR", "Change the output folder", func(l *lineMode, args string) error { l.folder = args; return nil }},
		{"help", "", "List these words", plain((*lineMode).help)},
		{"quit", "", "Quit, keeping the answers for next time", plain(func(l *lineMode) { l.ended = true })},
	}
}

// command runs a line if it is a command, with the arguments that the command takes.
func (l *lineMode) command(text string) bool {
	word, args, _ := strings.Cut(text, " ")
	if args = strings.TrimSpace(args); word == "?" {
		word = "help"
	}
	for _, c := range lineCommands() {
		switch {
		case c.word != word || c.args == "" && args != "":
			continue
		case args == "" && c.args != "" && c.args[0] != '[':
			l.say("Type " + c.word + " " + c.args + ". " + c.does + ".")
		default:
			l.report(c.run(l, args))
		}
		return true
	}
	return false
}

func (l *lineMode) travel(move func() (wizard.Step, bool), verb string) error {
	step, moved := move()
	if !moved {
		return errors.New("there is nothing to " + verb)
	}
	l.say("That change was made on the " + step.String() + " step.")
	return nil
}

func (l *lineMode) help() {
	for _, c := range lineCommands() {
		l.say("  " + strings.TrimSpace(c.word+" "+c.args) + ": " + c.does + ".")
	}
	l.say(`To give one of these words as an answer, put it in double quotes.`)
}

func (l *lineMode) step(which string) error {
	for step := wizard.Cluster; step <= wizard.Review; step++ {
		if strings.EqualFold(which, step.String()) || which == fmt.Sprint(int(step)+1) {
			l.Open(step)
			return nil
		}
	}
	return fmt.Errorf("there is no step %s: they go from 1 to %d", which, wizard.Review+1)
}

func (l *lineMode) fix(string) error {
	q, asked := l.Current()
	d, ok := mendable(wizard.Problems(l.Plan(), func(d defaults.Diagnostic) bool { return !asked || q.Concerns(d) }))
	if !ok {
		return errors.New("nothing here has a suggested value")
	}
	return l.Apply(wizard.Mend(d))
}

func (l *lineMode) why(args string) error {
	words := strings.Fields(args)
	if len(words) == 0 {
		l.whyAsked()
		return nil
	}
	name, pool, _ := strings.Cut(words[0], "@")
	topics := []preview.Topic{{Component: defaults.ComponentName(name), Pool: pool, Name: strings.Join(words[1:], " ")}}
	if len(words) == 1 && !slices.Contains(defaults.Kubelet.Choices(), name) {
		topics = l.topicsOf(catalog.FlagName(words[0]))
	}
	for _, topic := range topics {
		topic.Plan = l.Plan()
		text, err := preview.Explain(topic)
		if err != nil {
			return err
		}
		l.say(text)
	}
	if len(topics) == 0 {
		return errors.New("no component has " + words[0] + "; why COMPONENT lists what one has")
	}
	return nil
}

// topicsOf finds a name in the components that set it or, failing any, in the first that knows it.
func (l *lineMode) topicsOf(name string) []preview.Topic {
	var set, known []preview.Topic
	for i := range l.Plan().Components {
		c := &l.Plan().Components[i]
		if topic := (preview.Topic{Component: c.Name, Name: name}); c.Setting(name) != nil {
			set = append(set, topic)
		} else if known == nil && slices.Contains(preview.ExplainNames(c.Name, c.Version.Minor), name) {
			known = append(known, topic)
		}
	}
	if set == nil {
		return known
	}
	return slices.Compact(set)
}

// whyAsked gives the settings that follow from the question in hand, and those that the last change touched.
func (l *lineMode) whyAsked() {
	q, asked := l.Current()
	told := false
	for _, panel := range preview.Panels(l.Before(), l.Plan()) {
		for _, row := range panel.Rows {
			if s := row.Setting; s != nil && row.Kind != preview.ItemRow && row.Change != preview.Removed && (row.Change != preview.Same || asked && s.Input == q.Path) {
				l.say(panel.Title + " " + preview.Spelling(s) + ": " + s.Reason)
				told = true
			}
		}
	}
	if !told {
		l.say("No setting follows from this answer as it stands. Type why NAME to ask about a flag.")
	}
}

// show ignores case and hyphens, so that max-pods finds maxPods.
func (l *lineMode) show(filter string) error {
	bare := func(text string) string { return strings.ToLower(strings.ReplaceAll(text, "-", "")) }
	var shown strings.Builder
	for panel := range strings.SplitSeq(preview.Text(l.Plan()), "\n\n") {
		heading, rows, _ := strings.Cut(panel, "\n")
		kept := slices.DeleteFunc(strings.Split(rows, "\n"), func(row string) bool { return !strings.Contains(bare(heading+row), bare(filter)) })
		if len(kept) > 0 {
			shown.WriteString(heading + "\n" + strings.Join(kept, "\n") + "\n")
		}
	}
	l.say(cmp.Or(shown.String(), "Nothing holds "+filter+"."))
	return nil
}

func (l *lineMode) yaml(string) error {
	plan := defaults.Resolve(l.Profile())
	files, err := l.host.Render(&plan)
	for _, file := range files {
		l.say("File " + file.Path + ":\n" + string(file.Content))
	}
	return err
}

func (l *lineMode) sayDifference(before, after *defaults.Plan) {
	l.say(cmp.Or(preview.DiffText(before, after), "Nothing differs."))
}

func (l *lineMode) compare(with string) error {
	other, err := l.alternative(with)
	if err == nil {
		l.sayDifference(l.Plan(), other)
		printDiagnostics(l.out, wizard.Breaks(l.Plan(), other))
	}
	return err
}

func (l *lineMode) alternative(name string) (*defaults.Plan, error) {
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

func (l *lineMode) set(assignment string) error {
	path, value, ok := profile.CutAssignment(assignment)
	if !ok {
		return errors.New("write it as PATH=VALUE, such as components.kubelet.flags[max-pods]=50")
	}
	return l.Apply(func(p *defaults.Profile) error { return profile.Set(p, path, cmp.Or(value, "null")) })
}

func (l *lineMode) override(args string, edit func(wizard.Override) wizard.Edit) error {
	where, name, _ := strings.Cut(args, " ")
	component, pool, _ := strings.Cut(where, "@")
	o := wizard.Override{Component: defaults.ComponentName(component), Pool: pool, Kind: catalog.FlagKind, Name: catalog.FlagName(name)}
	known := catalog.For(component, l.Plan().Version.Minor)
	switch {
	case o.Name == "" || pool != "" && o.Component != defaults.Kubelet:
		return errors.New("name a component, or kubelet@POOL, and then a flag")
	case known.Gate(o.Name) != nil:
		o.Kind = catalog.GateKind
	case known.Flag(o.Name) == nil && known.Field(o.Name) != nil:
		o.Kind = catalog.FieldKind
	}
	return l.Apply(edit(o))
}
