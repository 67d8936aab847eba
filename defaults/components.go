package defaults

import "cmp"

// componentNames lists the programs that the cluster runs.
func (f *facts) componentNames() []ComponentName {
	flagsOnly := f.version.FlagsOnly()
	hosted := f.ControlPlane.Hosted
	var names []ComponentName
	for _, candidate := range []struct {
		name    ComponentName
		absence string
	}{
		{APIServer, cmp.Or(when(hosted, hostedAbsence), when(flagsOnly, flagsOnlyAbsence))},
		{ControllerManager, when(hosted, hostedAbsence)},
		{Scheduler, when(hosted, hostedAbsence)},
		{Kubelet, ""},
		{Proxy, cmp.Or(
			when(!*f.Networking.KubeProxy, "networking.kubeProxy is false"),
			when(hosted && f.provides(svcProxyAddon), hostedAbsence),
			when(flagsOnly, flagsOnlyAbsence))},
		{CloudControllerManager, cmp.Or(
			when(f.Cloud.Controller != ExternalController, "the cluster has no external cloud controller"),
			when(hosted, hostedAbsence))},
	} {
		if candidate.absence == "" {
			names = append(names, candidate.name)
		} else if !f.Components.Of(candidate.name).empty() {
			f.warn(codeUnusedSetting, ComponentPath(candidate.name),
				"the settings for "+string(candidate.name)+" are not written: "+candidate.absence, "remove them")
		}
	}
	return names
}

const hostedAbsence = "the control plane is hosted"

// flagsOnlyAbsence is why a version older than the catalog has no API server and no kube-proxy in its plan.
const flagsOnlyAbsence = "below 1.17 only the kubelet, controller manager and scheduler are configured"
