package engine

import (
	"fmt"
	"net/netip"
	"strings"

	"github.com/kubewiz/kubewiz/defaults/internal/seq"
	"github.com/kubewiz/kubewiz/defaults/internal/syntax"
	"github.com/kubewiz/kubewiz/defaults/model"
)

// DeriveAPINames leaves the further names of the API's certificate in lower case, each once.
func DeriveAPINames(f *Facts) {
	plane := &f.ControlPlane
	plane.Names = seq.Distinct(seq.Map(plane.Names, func(name string) string { return strings.ToLower(strings.TrimSpace(name)) }))
	for _, name := range plane.Names {
		if address, err := netip.ParseAddr(name); (err != nil || address.Zone() != "") && !syntax.IsDNSName(strings.TrimPrefix(name, "*.")) {
			f.Fail(model.CodeInvalidName, model.FieldAPINames, fmt.Sprintf("%.80q cannot be a name in a certificate", name),
				"give a DNS name or an IP address, without https:// and without a port")
		}
	}
	if plane.Hosted && len(plane.Names) > 0 {
		f.Warn(model.CodeUnusedSetting, model.FieldAPINames, "the certificate of a hosted control plane is not yours to make", "remove these names")
	}
}

// CheckSchedulable reports a control plane that cannot take ordinary pods.
func CheckSchedulable(f *Facts) {
	switch {
	case !f.ControlPlane.TakesPods():
	case f.ControlPlane.Hosted:
		f.Warn(model.CodeUnusedSetting, model.FieldSchedulable, "a hosted control plane has no nodes for your pods", "remove this field")
	default:
		f.ReportRefusal(model.CodeCannotExpress, model.FieldSchedulable, AskSchedulable)
	}
}
