package export

import "errors"

func renderKops(r *renderer) { r.err = errors.New("the kops target is not written yet") }

func kopsSteps(*steps) {}
