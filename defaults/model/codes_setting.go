package model

// The codes of diagnostics about components' settings.
const (
	// CodeNotChecked: kubewiz has no program to hold this version or setting against.
	CodeNotChecked Code = "not-checked"
	// CodeVersionSkew: A pool's kubelet is newer than the control plane, or too far behind it.
	CodeVersionSkew Code = "version-skew"
	// CodeOutOfBounds: A number or duration is one that its program refuses, or cannot work with.
	CodeOutOfBounds Code = "out-of-bounds"
	// CodeLockedGate: A feature gate can no longer be changed from its default.
	CodeLockedGate Code = "locked-gate"
	// CodeGateNeedsGate: A feature gate is on while one that it depends on is off.
	CodeGateNeedsGate Code = "gate-needs-gate"
	// CodeInvalidLabel: A node label's key or value has a form that Kubernetes refuses.
	CodeInvalidLabel Code = "invalid-label"
	// CodeRestrictedLabel: A kubelet may not give its own node this label.
	CodeRestrictedLabel Code = "restricted-label"
	// CodeInvalidTaint: A taint is not key=value:Effect or key:Effect.
	CodeInvalidTaint Code = "invalid-taint"
	// CodeRemovedFlag: The component had this flag in an earlier version.
	CodeRemovedFlag Code = "removed-flag"
	// CodeRemovedField: The component's config file had this field in an earlier version.
	CodeRemovedField Code = "removed-field"
	// CodeRemovedGate: The component had this feature gate in an earlier version.
	CodeRemovedGate Code = "removed-gate"
	// CodeRemovedController: The controller manager had this controller in an earlier version.
	CodeRemovedController Code = "removed-controller"
	// CodeRemovedPlugin: The API server had this admission plugin in an earlier version.
	CodeRemovedPlugin Code = "removed-plugin"
	// CodeRemovedAPI: An entry of runtime-config names an API version that only earlier API servers had.
	CodeRemovedAPI Code = "removed-api"
	// CodeUnknownAPI: An entry of runtime-config names an API that no API server from 1.29 has.
	CodeUnknownAPI Code = "unknown-api"
	// CodeUnknownFlag: No version of the component has this flag.
	CodeUnknownFlag Code = "unknown-flag"
	// CodeUnknownField: No version of the component's config file has this field.
	CodeUnknownField Code = "unknown-field"
	// CodeUnknownGate: No version of the component has this feature gate.
	CodeUnknownGate Code = "unknown-gate"
	// CodeUnknownController: No version of the controller manager has this controller.
	CodeUnknownController Code = "unknown-controller"
	// CodeUnknownPlugin: No version of the API server has this admission plugin.
	CodeUnknownPlugin Code = "unknown-plugin"
	// CodeTooNew: A flag, field, gate, controller, admission plugin or API comes with a later version than the one that runs, or is emulated.
	CodeTooNew Code = "too-new"
	// CodeDefaultDropped: A default is left out because the version lacks it.
	CodeDefaultDropped Code = "default-dropped"
	// CodeDeprecated: A flag, gate or mode still works, but is due to be removed.
	CodeDeprecated Code = "deprecated"
	// CodeWindowsOnly: A flag that only the Windows kubelet has is given to a Linux pool.
	CodeWindowsOnly Code = "windows-only"
	// CodeSettingsConflict: Two settings exclude each other.
	CodeSettingsConflict Code = "settings-conflict"
	// CodeSettingNeeds: The component, or one of its settings, needs another setting or a gate that is missing.
	CodeSettingNeeds Code = "setting-needs"
	// CodeValuesCross: One threshold or period must stay below another, and does not.
	CodeValuesCross Code = "values-cross"
	// CodeBreaksProbes: The installer's health probes would fail, and a healthy component be restarted.
	CodeBreaksProbes Code = "breaks-probes"
	// CodeControllerOff: A flag belongs to a controller that does not run.
	CodeControllerOff Code = "controller-off"
	// CodeSchedulerPlugin: A scheduler profile enables a plugin that the stock scheduler lacks, or where it does not work, or has none for a step that needs one.
	CodeSchedulerPlugin Code = "scheduler-plugin"
	// CodeInvalidValue: A flag or field is given a value that its program cannot read.
	CodeInvalidValue Code = "invalid-value"
	// CodeEnforced: The installer overwrites a value that the profile sets.
	CodeEnforced Code = "enforced"
	// CodeConfigShape: A config field has a map, a list or a single value where it takes another.
	CodeConfigShape Code = "config-shape"
	// CodeConfigAPIVersion: The component does not read that API version or kind of config file.
	CodeConfigAPIVersion Code = "config-api-version"
	// CodeNoConfigFile: A field is given for a component that gets flags only.
	CodeNoConfigFile Code = "no-config-file"
	// CodeSyncPeriod: Volume attachments are compared with the cloud too often.
	CodeSyncPeriod Code = "sync-period"
	// CodeBeforeCatalog: A flag is known not to exist in a version older than the catalog.
	CodeBeforeCatalog Code = "not-in-old-version"
	// CodeSetTwice: One setting is given twice, with different values.
	CodeSetTwice Code = "set-twice"
	// CodeNothingToUnset: An entry of unset names no default.
	CodeNothingToUnset Code = "nothing-to-unset"
	// CodeInvalidFlagName: A flag's name is empty, or has a space or an equals sign in it.
	CodeInvalidFlagName Code = "invalid-flag-name"
	// CodeTooManySettings: A component is given more than 1,000 flags and fields, several times what any has.
	CodeTooManySettings Code = "too-many-settings"
	// CodeZeroIsUnset: The program reads a zero in that config field as "use the default".
	CodeZeroIsUnset Code = "zero-is-unset"
	// CodeLinuxOnly: A setting that only Linux has is left out of a Windows pool.
	CodeLinuxOnly Code = "linux-only"
)
