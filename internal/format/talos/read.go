package talos

import (
	"cmp"
	"fmt"
	"maps"
	"net"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/kubewiz/kubewiz/defaults/model"
	"github.com/kubewiz/kubewiz/internal/importer"
	"github.com/kubewiz/kubewiz/internal/yaml/document"
)

func read(r *importer.Reading, c *importer.Cluster) {
	t := &reader{Reading: r, values: map[string][]value{}, deleted: map[string]bool{}, taken: map[string]bool{jsonPatches: true, nodeAddresses: true}}
	r.Profile.Target, r.Habits.WritesConfigs = model.TalosTarget, true
	if head := c.Parts[0]; head.Kind == talconfig {
		t.gatherTalconfig(head.Node, c)
	} else {
		byFile := map[*document.File][]*importer.Part{}
		for _, p := range c.Of(firstNode, machineConfig) {
			byFile[p.File] = append(byFile[p.File], p)
		}
		for _, file := range c.Files() {
			if parts := byFile[file]; parts != nil {
				t.gatherFile(file, parts)
			}
		}
	}
	t.readRelease(c)
	t.readVersions()
	t.readIdentity()
	t.readComponents()
	t.readNodes()
	t.readNetwork()
	t.readAuthentication()
	t.softenFindings()
	t.checkStructure()
	if len(t.at(nodeAddresses)) > 0 && len(r.Profile.Pools) == 0 {
		r.Pool("workers").Max = new(0) // A profile without pools would get two workers.
	}
	t.AfterPlan(t.checkPlan)
	t.AfterPlan(t.readFeatures)
	t.AfterPlan(t.leaveOutRest)
}

var (
	versionLine = importer.Pattern(`(?m)^` + versionComment + `(\S+)`)
	// image matches the name, the version and the variant of an image, and passes over a digest.
	image = importer.Pattern(`^([^@]+):v?(1\.\d+\.\d+(?:-(?:alpha|beta|rc)\.\d+)?)([^@/]*)(?:@.*)?$`)
)

// readRelease finds the Talos version and the layout. The installer's image is only a hint: upgrading a node does not change it.
func (t *reader) readRelease(c *importer.Cluster) {
	talos := &t.Profile.Talos
	for _, install := range t.at("machine.install") {
		if install.below == nil && install.node.IsMap() {
			if match := image().FindStringSubmatch(install.node.Get("image").Peek()); match != nil {
				talos.Version = match[2]
			}
		}
	}
	if talos.Version != "" {
		t.Tolerate(model.CodeTargetVersion)
	}
	for _, file := range c.Files() {
		if match := versionLine().FindSubmatch(file.Original()); match != nil {
			talos.Version, t.complete = string(match[1]), true
		}
	}
	stated := t.last(key{talconfig: "talconfig.talosVersion"})
	talos.Version = cmp.Or(strings.TrimPrefix(t.Text(model.FieldTalosVersion, stated), "v"), talos.Version)

	documents := t.at(slices.Sorted(maps.Keys(replaces))...)
	switch {
	case len(documents) == 0 && !t.deleted[flannelKind]:
		talos.Layout = model.TalosV1Alpha1
		return
	case stated != nil && talos.Minor() > 0 && !talos.HasDocuments() && len(documents) > 0:
		t.Report(model.Error, codeLayout, documents[0].node, "this document came with Talos 1.14, and "+talos.Version+" refuses it", "raise talosVersion, or use the keys under machine and cluster")
	}
	if !talos.HasDocuments() {
		talos.Version = "1.14"
	}
	// Where layouts are mixed, the API server's decides, since its rules differ most.
	if len(t.at("cluster.apiServer")) > 0 {
		talos.Layout = model.TalosV1Alpha1
	}
}

// readVersions takes the control plane's version from the first image that has one. A worker on another minor keeps its own.
func (t *reader) readVersions() {
	t.SetVersion(t.last(key{talconfig: "talconfig.kubernetesVersion"}))
	var stated model.Version
	for _, s := range slices.Concat(controlPlaneSections, []section{kubeletSection}) {
		if s.component == model.EtcdComponent {
			continue
		}
		images := t.take(s.key("image"))
		slices.SortStableFunc(images, func(a, b value) int { return cmp.Compare(workerRank(a), workerRank(b)) })
		for _, v := range images {
			match := image().FindStringSubmatch(t.Text("", v.node))
			if match == nil {
				continue
			}
			version, _ := model.ParseVersion(match[2]) // The pattern admits nothing else.
			if stated == (model.Version{}) {
				stated = version
				t.Mark(model.FieldVersion, v.node)
				t.Profile.KubernetesVersion = cmp.Or(t.AskedVersion, match[2])
			}
			t.readImageName(s.component, match[1], match[3], v.node)
			if isWorker(v.pool) && version != stated {
				t.Pool(v.pool).KubernetesVersion = match[2]
				t.Mark(model.PoolPath(v.pool)+"."+model.FieldVersion, v.node)
				continue
			}
			t.Versions = append(t.Versions, v.node)
			t.Spellings[v.node] = func(to model.Version) string { return match[1] + ":v" + to.String() + match[3] }
		}
	}
	if release := t.Profile.Talos.Minor(); release > 0 {
		t.AssumeVersion(min(t.Minor(), release+model.TalosToKubernetes))
	}
}

func isWorker(pool string) bool { return pool != "" && pool != model.ControlPlanePool }

func workerRank(v value) int {
	if isWorker(v.pool) {
		return 1
	}
	return 0
}

func (t *reader) readImageName(component model.ComponentName, name, variant string, at *document.Node) {
	registry, isStock := strings.CutSuffix(name, "/"+string(component))
	switch {
	case !isStock || variant != "" || component == model.Kubelet && name != kubeletImage:
		t.LeaveOut(at, "only its version is kept")
	case component == model.APIServer && registry != "registry.k8s.io":
		t.Profile.Registry = registry
		t.Mark("registry", at)
	}
}

func (t *reader) readIdentity() {
	p := &t.Profile
	if p.Name = t.Text(model.FieldName, t.last(clusterName)); p.Name == "" {
		p.Name = "talos"
		t.MakeUp(model.FieldName, "the files do not name the cluster, so the profile says talos", "")
	}
	t.TolerateField(model.FieldName) // Talos takes any.

	at := t.last(endpoint)
	if text := t.Text(model.FieldEndpoint, at); text != "" {
		if parsed, err := url.Parse(text); err != nil || parsed.Scheme != "https" || parsed.Hostname() == "" {
			t.Report(model.Error, model.CodeInvalidName, at, fmt.Sprintf("%.80q is not an https URL, which the endpoint must be", importer.Redact(text)), "write it like https://192.0.2.10:6443")
		} else {
			p.ControlPlane.Endpoint = net.JoinHostPort(strings.ToLower(parsed.Hostname()), cmp.Or(parsed.Port(), "443"))
		}
	}
	t.TolerateField(model.FieldEndpoint)
	t.Ignore(model.CodeNeedsEndpoint)

	// talosctl adds the endpoint's host by itself.
	host, _ := p.ControlPlane.HostAndPort()
	for _, v := range t.take(apiNames) {
		for _, item := range v.node.Items() {
			if name := t.plainText(model.FieldAPINames, item); name != "" && (name != host || !v.whole) && !slices.Contains(p.ControlPlane.Names, name) {
				p.ControlPlane.Names = append(p.ControlPlane.Names, name)
			}
		}
	}
	t.TolerateField(model.FieldAPINames)
	if open, formerly := t.last(schedulable), t.last(onMasters); t.isTrue(cmp.Or(open, formerly)) {
		p.ControlPlane.Schedulable = new(true)
	}
}

// plainText is Text that also passes over a value that SOPS has encrypted, or that a patch deletes.
func (t *reader) plainText(field string, at *document.Node) string {
	switch {
	case isEncrypted(at):
		t.Secret(at)
	case !isDeletion(at):
		return t.Text(field, at)
	}
	return ""
}

func (t *reader) isTrue(at *document.Node) bool { return t.Text("", at) != "" && at.IsTrue() }

func (t *reader) isFalse(at *document.Node) bool { return t.Text("", at) != "" && !at.IsTrue() }

func (t *reader) readNetwork() {
	p := &t.Profile
	p.CIDRs.Pods, p.CIDRs.Services = t.readRanges(model.FieldPods, podRanges), t.readRanges(model.FieldServices, serviceRange)
	p.Networking.ClusterDomain = t.Text(model.FieldDomain, t.last(dnsDomain))
	p.CIDRs.NodeMaskIPv4, p.CIDRs.NodeMaskIPv6 = t.readMask(model.FieldMaskIPv4, maskIPv4), t.readMask(model.FieldMaskIPv6, maskIPv6)
	disabled, enabled := t.last(proxyDisabled), t.last(proxyEnabled)
	if t.isTrue(disabled) || t.isFalse(enabled) || t.deleted["KubeProxyConfig"] || t.lacksDocument("KubeProxyConfig", "cluster.proxy") {
		p.Networking.KubeProxy = new(false)
		t.Mark("networking.kubeProxy", cmp.Or(disabled, enabled))
		t.Ignore(model.CodeUnusedSetting) // Its settings may well stay in the files.
	}
	p.Networking.Plugin = t.plugin()
	if t.complete && strings.Contains(strings.Join(p.CIDRs.Pods, ""), ":") && p.CIDRs.NodeMaskIPv6 == nil {
		t.Describe(importer.Scope{Component: model.ControllerManager}, model.ViaFlag)
	}
	t.InferNetwork()
}

// lacksDocument reports whether a whole control-plane configuration of 1.14 has neither a document nor its older form.
func (t *reader) lacksDocument(paths ...string) bool {
	return len(t.at(paths...)) == 0 && slices.ContainsFunc(t.at("KubeAPIServerConfig"), func(v value) bool { return v.whole })
}

// readRanges follows Talos, where a later list replaces an earlier one. A JSON patch may also set or add one item.
func (t *reader) readRanges(field string, k key) (ranges []string) {
	for _, v := range t.take(k) {
		if v.below == nil || v.below[0] == "0" {
			ranges = nil
		}
		for _, item := range v.node.Items() {
			if text := t.plainText("", item); text != "" {
				ranges = append(ranges, text)
			} else {
				t.complete = false
			}
		}
		if ranges != nil {
			t.Mark(field, v.entry)
		}
	}
	return ranges
}

func (t *reader) readMask(field string, k key) *int {
	if mask, err := strconv.Atoi(t.Text(field, t.last(k))); err == nil && mask != 0 {
		return &mask
	}
	return nil
}

// plugin is Flannel unless the files turn that off. Another is known by the names of the manifests that Talos applies.
func (t *reader) plugin() model.Plugin {
	at := t.last(cniName)
	name := t.Text(model.FieldPlugin, at)
	if !slices.Contains([]string{"", "flannel", "custom", "none"}, name) {
		t.Report(model.Error, model.CodeInvalidChoice, at, fmt.Sprintf("%.40q is none of Talos's names for a network plugin", name), "write flannel, or custom with urls, or none to install your own")
	}
	if name == "flannel" || at == nil && !t.deleted[flannelKind] && !t.lacksDocument(flannelKind, "cluster.network") {
		return model.Flannel
	}
	var names strings.Builder
	for _, v := range t.at(cniURLs.v1alpha1, cniURLs.talconfig, "cluster.extraManifests", "cluster.inlineManifests", "talconfig.inlineManifests", "KubeInlineManifestConfig", "KubeExternalManifestConfig") {
		for _, item := range v.node.Items() {
			if item.IsMap() {
				item = item.Get("name")
			}
			names.WriteString(item.Peek() + " ")
		}
	}
	for _, plugin := range []model.Plugin{model.Cilium, model.Calico, model.KubeRouter} {
		if strings.Contains(names.String(), string(plugin)) {
			return plugin
		}
	}
	return ""
}

// softenFindings keeps the engine from blaming the files for what they do not say, or for what Talos lets pass.
func (t *reader) softenFindings() {
	p := &t.Profile
	t.Ignore(model.CodeTalosRefuses, model.CodeTalosFile, model.CodeLeftToYou, model.CodeNoConfigFile) // checkPlan reports the first two.
	if len(t.at(nodeAddresses)) == 0 {
		t.IgnoreNodeCounts()
	}
	if p.Talos.Layout == model.TalosV1Alpha1 {
		t.Tolerate(model.CodeHostBits)
	}
	if p.Talos.Minor() < 9 {
		t.Ignore(model.CodeTargetVersion)
	}
	if p.Talos.Version == "" || len(t.at("KubeProxyConfig")) > 0 {
		t.Ignore(model.CodeCannotExpress)
	}
	if t.hasEncrypted || !t.complete {
		t.Ignore(model.CodeSettingNeeds, model.CodeGateNeedsGate)
	}
	if t.complete {
		return
	}
	if t.last(cniName) == nil {
		t.Ignore(model.CodeNoServiceProxy)
	}
	if p.CIDRs.Pods == nil || p.CIDRs.Services == nil {
		t.Ignore(model.CodeCIDROverlap, model.CodeCIDRFamily, model.CodeClusterDNS)
	}
	if p.CIDRs.Pods == nil {
		t.Ignore(model.CodeNodeMask)
	}
}

// generated are the parts that talosctl gen config writes by itself, and that hardly anyone changes.
var generated = strings.Fields(`version debug persist machine.type machine.kubelet.disableManifestsDirectory cluster.apiServer.disablePodSecurityPolicy
	talconfig.sops`)

// leaveOutRest names each part that has not been read, and never quotes it.
func (t *reader) leaveOutRest() {
	for path, values := range t.values {
		for _, v := range values {
			switch isEmpty := v.node.IsMap() && len(v.node.Entries()) == 0 || v.node.IsList() && len(v.node.Items()) == 0; {
			case t.taken[path], knownKeys[path] != "", isEmpty, slices.Contains(generated, path):
			case isSecret(path):
				t.Secret(v.entry)
			default:
				t.LeaveOut(v.entry, "keep it in a patch of your own")
			}
		}
	}
}

// trim drops what reading had to state, and Talos's defaults give anyway.
func trim(_ *model.Profile, try func(change func(*model.Profile))) {
	try(func(p *model.Profile) { p.Talos.Layout = "" })
	try(func(p *model.Profile) { p.CIDRs.NodeMaskIPv6 = nil })
}
