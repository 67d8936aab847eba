package catalog

// SupportChecked is the day on which supportEnds was last compared with https://kubernetes.io/releases/.
const SupportChecked = "2026-12-26"

// supportEnds gives the last day of patch releases. Every older minor is past its own.
var supportEnds = map[int]string{34: "2026-10-27", 35: "2027-02-28", 36: "2027-06-28", 37: "2027-10-28"}

// Support says in a few words how long the Kubernetes project patches a minor, as of SupportChecked.
// It is empty for a minor that is newer than the catalog.
func Support(minor int) string {
	switch end := supportEnds[minor]; {
	case minor > Newest():
		return ""
	case end == "":
		return "unsupported"
	case end < SupportChecked:
		return "ended " + end
	default:
		return "until " + end
	}
}
