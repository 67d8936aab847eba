package defaults

// The codes of diagnostics about components' settings.
const (
	// codeNotChecked: kubewiz has no program to hold this version or setting against.
	codeNotChecked Code = "not-checked"
	// codeVersionSkew: A pool's kubelet is newer than the control plane, or too far behind it.
	codeVersionSkew Code = "version-skew"
	// codeOutOfBounds: A number or duration is one that its program refuses, or cannot work with.
	codeOutOfBounds Code = "out-of-bounds"
	// codeLockedGate: A feature gate can no longer be changed from its default.
	codeLockedGate Code = "locked-gate"
	// codeGateNeedsGate: A feature gate is on while one that it depends on is off.
	codeGateNeedsGate Code = "gate-needs-gate"
	// codeInvalidLabel: A node label's key or value has a form that Kubernetes refuses.
	codeInvalidLabel Code = "invalid-label"
	// codeRestrictedLabel: A kubelet may not give its own node this label.
	codeRestrictedLabel Code = "restricted-label"
	// codeInvalidTaint: A taint is not key=value:Effect or key:Effect.
	codeInvalidTaint Code = "invalid-taint"
	// codeRemovedFlag: The component had this flag in an earlier version.
	codeRemovedFlag Code = "removed-flag"
	// codeRemovedField: The component's config file had this field in an earlier version.
	codeRemovedField Code = "removed-field"
	// codeRemovedGate: The component had this feature gate in an earlier version.
	codeRemovedGate Code = "removed-gate"
	// codeRemovedController: The controller manager had this controller in an earlier version.
	codeRemovedController Code = "removed-controller"
	// codeRemovedPlugin: The API server had this admission plugin in an earlier version.
	codeRemovedPlugin Code = "removed-plugin"
	// codeUnknownFlag: No version of the component has this flag.
	codeUnknownFlag Code = "unknown-flag"
	// codeUnknownField: No version of the component's config file has this field.
	codeUnknownField Code = "unknown-field"
	// codeUnknownGate: No version of the component has this feature gate.
	codeUnknownGate Code = "unknown-gate"
	// codeUnknownController: No version of the controller manager has this controller.
	codeUnknownController Code = "unknown-controller"
	// codeUnknownPlugin: No version of the API server has this admission plugin.
	codeUnknownPlugin Code = "unknown-plugin"
	// codeTooNew: A flag, field, gate, controller or admission plugin comes with a later version.
	codeTooNew Code = "too-new"
	// codeDefaultDropped: A default is left out because the version lacks it.
	codeDefaultDropped Code = "default-dropped"
	// codeDeprecated: A flag or gate still works, but is due to be removed.
	codeDeprecated Code = "deprecated"
	// codeWindowsOnly: A flag that only the Windows kubelet has is given to a Linux pool.
	codeWindowsOnly Code = "windows-only"
	// codeSettingsConflict: Two settings exclude each other.
	codeSettingsConflict Code = "settings-conflict"
	// codeSettingNeeds: The component, or one of its settings, needs another setting or a gate that is missing.
	codeSettingNeeds Code = "setting-needs"
	// codeValuesCross: One threshold or period must stay below another, and does not.
	codeValuesCross Code = "values-cross"
	// codeBreaksProbes: The installer's health probes would fail, and a healthy component be restarted.
	codeBreaksProbes Code = "breaks-probes"
	// codeControllerOff: A flag belongs to a controller that does not run.
	codeControllerOff Code = "controller-off"
	// codeSchedulerPlugin: A scheduler profile enables a plugin that the stock scheduler of that version lacks.
	codeSchedulerPlugin Code = "scheduler-plugin"
	// codeInvalidValue: A flag or field is given a value that its program cannot read.
	codeInvalidValue Code = "invalid-value"
	// codeEnforced: The installer overwrites a value that the profile sets.
	codeEnforced Code = "enforced"
	// codeConfigShape: A config field has a map, a list or a single value where it takes another.
	codeConfigShape Code = "config-shape"
	// codeConfigAPIVersion: The component does not read that API version or kind of config file.
	codeConfigAPIVersion Code = "config-api-version"
	// codeNoConfigFile: A field is given for a component that gets flags only.
	codeNoConfigFile Code = "no-config-file"
	// codeSyncPeriod: Volume attachments are compared with the cloud too often.
	codeSyncPeriod Code = "sync-period"
	// codeBeforeCatalog: A flag is known not to exist in a version older than the catalog.
	codeBeforeCatalog Code = "not-in-old-version"
	// codeSetTwice: One setting is given twice, with different values.
	codeSetTwice Code = "set-twice"
	// codeNothingToUnset: An entry of unset names no default.
	codeNothingToUnset Code = "nothing-to-unset"
	// codeInvalidFlagName: A flag's name is empty, or has a space or an equals sign in it.
	codeInvalidFlagName Code = "invalid-flag-name"
	// codeTooManySettings: A component is given more than 1,000 flags and fields, several times what any has.
	codeTooManySettings Code = "too-many-settings"
	// codeZeroIsUnset: The program reads a zero in that config field as "use the default".
	codeZeroIsUnset Code = "zero-is-unset"
	// codeLinuxOnly: A setting that only Linux has is left out of a Windows pool.
	codeLinuxOnly Code = "linux-only"
)
