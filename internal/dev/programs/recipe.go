package programs

import (
	"fmt"
	"net/netip"
	"regexp"
	"slices"
	"strings"
)

// recipe is a command line that takes a component through its validation and no further.
type recipe struct {
	args []string
	// goal matches the line of the log that shows that it got there.
	goal      string
	needsEtcd bool

	minor    int
	box      *Sandbox
	given    map[string]string
	complete bool
}

// NodeAddress stands for a control-plane node's own address.
const NodeAddress = "192.0.2.1"

// never is the goal of the programs that write their configuration and end.
const never = `[^\s\S]`

func (r Release) commandLine(box *Sandbox, trial Trial) (*recipe, error) {
	c := &recipe{minor: r.Minor, box: box, given: map[string]string{}, complete: trial.Complete, goal: never}
	for _, arg := range trial.Args {
		name, value, hasValue := strings.Cut(strings.TrimLeft(arg, "-"), "=")
		name = strings.ReplaceAll(name, "_", "-")
		loadsCloud := name == "cloud-provider" || name == "external-cloud-volume-plugin"
		if loadsCloud && r.Minor < 31 && value != "" && value != "external" {
			return nil, fmt.Errorf("%s would reach for a cloud, and is never tried", arg)
		}
		if hasValue {
			arg = arg[:len(arg)-len(value)] + box.redirect(name, value, trial.Files)
		}
		c.given[name] = value
		c.args = append(c.args, arg)
	}
	if trial.Config != nil {
		c.force("config", box.Path(configFile))
	}
	switch trial.Component {
	case APIServer:
		c.apiServer()
	case ControllerManager:
		c.controllerManager()
	case Scheduler:
		c.scheduler()
	case Kubelet:
		c.kubelet()
	case Proxy:
		c.force("write-config-to", box.Path(writtenFile))
	case Etcd:
		return c, c.etcd()
	default:
		return nil, fmt.Errorf("%q is not a component", trial.Component)
	}
	return c, nil
}

// force has the last word. The trial's own value is still parsed.
func (c *recipe) force(name, value string) { c.args = append(c.args, "--"+name+"="+value) }

// assume gives a flag that the sandbox needs, unless the trial has it.
func (c *recipe) assume(name, value string) {
	if _, given := c.given[name]; !given {
		c.force(name, value)
	}
}

// require gives a flag that the program needs anywhere, unless the trial claims to be complete.
func (c *recipe) require(name, value string) {
	if !c.complete {
		c.assume(name, value)
	}
}

// serve saves the program from making a certificate, which is slow.
func (c *recipe) serve() {
	_, certificate := c.given["tls-cert-file"]
	_, key := c.given["tls-private-key-file"]
	if !certificate && !key {
		c.force("tls-cert-file", c.box.Path(stubCertificate))
		c.force("tls-private-key-file", c.box.Path(stubKey))
	}
	c.force("cert-dir", c.box.Dir)
}

var peerProxyOn = regexp.MustCompile(`(UnknownVersionInteroperabilityProxy|AllAlpha)=true`)

func (c *recipe) apiServer() {
	c.serve()
	c.force("bind-address", "127.0.0.1")
	address := NodeAddress // published, never dialled
	if first, _, _ := strings.Cut(c.given["service-cluster-ip-range"], ","); strings.Contains(first, ":") {
		address = "2001:db8::1"
	}
	c.assume("advertise-address", address)
	c.require("etcd-servers", etcdURL)
	if c.minor >= 20 {
		c.require("service-account-issuer", "https://kubernetes.default.svc")
		c.require("service-account-key-file", c.box.Path(stubKey))
		c.require("service-account-signing-key-file", c.box.Path(stubKey))
	}
	// These open their store before they load admission plugins.
	if c.needsEtcd = c.minor < 20 || c.minor >= 35 || peerProxyOn.MatchString(c.given["feature-gates"]); c.needsEtcd {
		c.args = append(c.args, "--etcd-cafile=", "--etcd-certfile=", "--etcd-keyfile=")
	}
	c.goal = `Loaded \d+ validating admission|Using reconciler|Serving securely on`
}

func (c *recipe) controllerManager() {
	c.serve()
	c.force("bind-address", "127.0.0.1")
	c.force("authentication-skip-lookup", "true")
	c.require("kubeconfig", c.box.Path(stubKubeconfig))
	c.goal = `[Aa]ttempting to acquire leader lease`
	if c.given["leader-elect"] == "false" {
		c.goal = `controllermanager\.go.*(Version: v1|"Starting".*v1\.)`
	}
}

func (c *recipe) scheduler() {
	c.serve()
	c.force("bind-address", "127.0.0.1")
	c.force("authentication-skip-lookup", "true")
	c.require("master", closedPort)
	c.force("write-config-to", c.box.Path(writtenFile))
}

// etcd runs as a cluster of one, until it serves clients. It may listen on NodeAddress.
func (c *recipe) etcd() error {
	c.force("data-dir", c.box.Path("etcd-data"))
	if slices.Contains([]string{"warn", "error", "dpanic", "panic", "fatal"}, strings.ToLower(c.given["log-level"])) {
		c.force("log-level", "info")
	}
	c.goal = `serving (client traffic|(insecure )?client requests)`
	return c.box.AddAddress(netip.MustParseAddr(NodeAddress).As4())
}

// kubelet always fails for want of a node. What counts is that it fails at the missing file named here.
func (c *recipe) kubelet() {
	const missing = "end-of-trial"
	c.serve()
	c.force("root-dir", c.box.Path("kubelet"))
	c.force("bootstrap-kubeconfig", "")
	if c.minor >= 31 {
		c.force("fail-cgroupv1", "false") // the host is not on trial
	}
	if c.minor >= 29 {
		c.force("kubeconfig", c.box.Path(stubKubeconfig))
		c.force("container-runtime-endpoint", "unix://"+c.box.Path(missing))
		c.goal = `validate service connection.*` + missing
		return
	}
	if c.minor >= 24 {
		c.require("container-runtime-endpoint", "unix://"+c.box.Path("runtime.sock"))
	}
	c.force("kubeconfig", c.box.Path(missing))
	c.goal = `(invalid|unable to load) kubeconfig.*` + missing
}
