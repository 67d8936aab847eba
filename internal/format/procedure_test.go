package format

import "testing"

func TestEveryTargetCanBeUpgraded(t *testing.T) {
	for _, f := range formats {
		if f.Target != "" && f.Procedure == nil {
			t.Errorf("%s has no procedure", f.Target)
		}
	}
}
