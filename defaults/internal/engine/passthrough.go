package engine

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults/catalog"
	"github.com/kubewiz/kubewiz/defaults/internal/flags"
	"github.com/kubewiz/kubewiz/defaults/model"
)

// PassthroughReader is an Installer whose passthrough can say what kubewiz models too. The plan shows the outcome.
type PassthroughReader interface {
	// LiftFields calls Lift for each field of the profile that passthrough can overwrite. Nothing has been derived yet.
	LiftFields(f *Facts)
	// PassSettings calls Pass for each setting that passthrough gives a component.
	PassSettings(f *Facts, c *Component)
}

// passed is what has been learnt from the passthrough.
type passed struct {
	settings bool
	// firstNode holds the inputs that reach the first control-plane node alone.
	firstNode []string
	// untainted is set where it takes the control plane's taint away.
	untainted bool
}

// Dig follows keys through maps. In a list, a key picks the item of that name.
func Dig(value any, keys ...string) any {
	for _, key := range keys {
		switch holder := value.(type) {
		case model.Tree:
			value = holder[key]
		case []any:
			i := slices.IndexFunc(holder, func(item any) bool { return Dig(item, "name") == key })
			if i < 0 {
				return nil
			}
			value = holder[i]
		default:
			return nil
		}
	}
	return value
}

// PassedText is the text of the single value at the end of the keys. It is empty for any other, and for one that a template fills in.
func PassedText(value any, keys ...string) string {
	if value = Dig(value, keys...); allScalars([]any{value}) && !isTemplate(ValueText(value)) {
		return ValueText(value)
	}
	return ""
}

func isTemplate(text string) bool {
	return strings.Contains(text, "${") || strings.Contains(text, "{{")
}

// LiftPassthrough gives the profile the values with which passthrough overwrites its fields, so that every component follows them.
func LiftPassthrough(f *Facts) {
	target := model.Target(strings.ToLower(strings.TrimSpace(string(f.Target))))
	if target == "" {
		target = f.installers[0].Target
	}
	if reader, ok := f.installers.For(target).(PassthroughReader); ok {
		reader.LiftFields(f)
	}
}

// Lift overwrites a field of the profile with a text from the passthrough, unless that is empty.
func (f *Facts) Lift(field string, into *string, input, text string) {
	if text == "" || text == *into {
		return
	}
	if *into != "" {
		f.Warn(model.CodeSetTwice, field, fmt.Sprintf("%s is set twice; %q from %s wins over %q", field, text, input, *into), "keep one of them")
	}
	*into = text
	f.comesFrom(field, input)
}

func (r *Report) comesFrom(field, input string) {
	if r.lifted == nil {
		r.lifted = map[string]string{}
	}
	r.lifted[field] = input
}

// LiftList is Lift for a list, whose items the text separates by commas.
func (f *Facts) LiftList(field string, into *[]string, input, text string) {
	joined := strings.Join(*into, ",")
	if f.Lift(field, &joined, input, text); text != "" {
		*into = catalog.Items(joined)
	}
}

// installersAllow are the faults that kubewiz keeps out of its own output, and that an installer lets pass.
var installersAllow = []model.Code{
	model.CodeCIDROverlap, model.CodeHostBits, model.CodeSpecialCIDR, model.CodeTooManyNodes, model.CodeTooManyPods, model.CodeSubnetFull,
	model.CodeAddressConflict, model.CodeClusterDNS, model.CodeCannotExpress, model.CodeInvalidName, model.CodeNeedsEndpoint,
}

// blamePassthrough points a diagnostic at the passthrough that caused it, and judges it as in an existing file.
func (r *Report) blamePassthrough(d model.Diagnostic) model.Diagnostic {
	input := r.lifted[d.Field]
	if input != "" && input != d.Field {
		d.Field, d.Suggestion = input, ""
	}
	movedRange := r.lifted[model.FieldPods]+r.lifted[model.FieldServices]+r.lifted[model.FieldNetwork] != "" && model.Within(d.Field, "cidrs")
	if d.Severity == model.Error && (movedRange || input != "") && slices.Contains(installersAllow, d.Code) {
		d.Severity = model.Warning
	}
	return d
}

// ApplyPassthrough lays the passthrough's settings over the user's own.
func ApplyPassthrough(f *Facts, c *Component) {
	if reader, ok := f.Installer.(PassthroughReader); ok && !f.WithoutPassthrough {
		reader.PassSettings(f, c)
	}
}

// Pass gives a component a setting from the passthrough. It takes the place of the whole value, unless its items merge.
func (f *Facts) Pass(c *Component, s model.Setting, merges bool) {
	if isTemplate(s.Value) {
		return
	}
	f.passed.settings, s.Reason = true, "you set it in passthrough"
	f.comesFrom(s.Input, s.Input)
	if flags.Merges(s.Flag) {
		for _, item := range catalog.Items(s.Value) {
			c.recordInput(s.Flag, item, s.Input)
		}
	}
	if merges {
		c.Merge(s.Flag, catalog.Items(s.Value), s.Reason, s.Input)
		return
	}
	if old := c.Setting(s.Name()); old != nil && old.Source == model.FromUser && old.Value != s.Value && !model.Within(old.Input, "passthrough") {
		c.Warn(model.CodeSetTwice, old.Input, fmt.Sprintf("%s is set twice; %q from %s wins over %q", s.Name(), s.Value, s.Input, old.Value), "keep one of them")
	}
	if put := c.Put(s); s.Via != "" {
		put.Via = s.Via
	}
}

// Withdraw takes a setting back to the installer's own, or to nothing, as a null in the passthrough does.
func (f *Facts) Withdraw(c *Component, name string) {
	f.passed.settings = true
	c.Remove(name)
	if own := c.InstalledSetting(name); own != nil {
		c.Settings = append(c.Settings, *own)
	}
}

// PassesSettings reports whether passthrough has changed a component.
func (f *Facts) PassesSettings() bool { return f.passed.settings }

// ForFirstNode says that an input reaches the first control-plane node alone.
func (f *Facts) ForFirstNode(input string) { f.passed.firstNode = append(f.passed.firstNode, input) }

// IsForFirstNode is true of an input that ForFirstNode was given.
func (f *Facts) IsForFirstNode(input string) bool { return slices.Contains(f.passed.firstNode, input) }

// UntaintControlPlane says that passthrough lets ordinary pods onto the control plane.
func (f *Facts) UntaintControlPlane() { f.passed.untainted = true }

// TakesPodsOnControlPlane reports whether ordinary pods run on the control plane's nodes.
func (f *Facts) TakesPodsOnControlPlane() bool {
	return f.ControlPlane.TakesPods() || f.passed.untainted
}
