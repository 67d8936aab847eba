package engine

import (
	"time"

	"github.com/kubewiz/kubewiz/defaults/internal/flags"
	"github.com/kubewiz/kubewiz/defaults/model"
)

// UsualSyncPeriod is how often attached volumes are compared with the cloud.
const UsualSyncPeriod = time.Minute

// guardSyncPeriod judges the user's period. One that cannot be read is left to the check of types.
func guardSyncPeriod(c *Component) {
	s := c.Setting(flags.SyncPeriod)
	if s == nil || s.Source != model.FromUser {
		return
	}
	const fix = "use 1m0s or more"
	period, err := time.ParseDuration(s.Value)
	switch {
	case err != nil || period >= UsualSyncPeriod:
	case period == 0:
		c.Note(model.CodeSyncPeriod, s.Input, flags.SyncPeriod+" of zero stands for the default, 1m0s", "remove it")
		c.Set(flags.SyncPeriod, UsualSyncPeriod.String(), "you set zero, which stands for the default", s.Input)
	case period < time.Second:
		c.Fail(model.CodeSyncPeriod, s.Input, flags.SyncPeriod+" is "+s.Value+", and the controller manager refuses less than a second", fix)
	default:
		c.Warn(model.CodeSyncPeriod, s.Input, flags.SyncPeriod+" of "+s.Value+" floods the cloud's API with volume checks", fix)
	}
}
