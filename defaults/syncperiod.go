package defaults

import "time"

// usualSyncPeriod is how often attached volumes are compared with the cloud.
const usualSyncPeriod = time.Minute

// guardSyncPeriod judges the user's period. One that cannot be read is left to the check of types.
func guardSyncPeriod(c *component) {
	s := c.Setting(flagSyncPeriod)
	if s == nil || s.Source != FromUser {
		return
	}
	const fix = "use 1m0s or more"
	period, err := time.ParseDuration(s.Value)
	switch {
	case err != nil || period >= usualSyncPeriod:
	case period == 0:
		c.note(codeSyncPeriod, s.Input, flagSyncPeriod+" of zero stands for the default, 1m0s", "remove it")
		c.set(flagSyncPeriod, usualSyncPeriod.String(), "you set zero, which stands for the default", s.Input)
	case period < time.Second:
		c.fail(codeSyncPeriod, s.Input, flagSyncPeriod+" is "+s.Value+", and the controller manager refuses less than a second", fix)
	default:
		c.warn(codeSyncPeriod, s.Input, flagSyncPeriod+" of "+s.Value+" floods the cloud's API with volume checks", fix)
	}
}
