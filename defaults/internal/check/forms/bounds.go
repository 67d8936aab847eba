package forms

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/kubewiz/kubewiz/defaults/internal/engine"
	"github.com/kubewiz/kubewiz/defaults/internal/flags"
	"github.com/kubewiz/kubewiz/defaults/internal/phrase"
	"github.com/kubewiz/kubewiz/defaults/model"
)

// bounds are inclusive. Durations are in seconds.
type bounds struct {
	least, most float64
	// orZero lets zero switch the thing off.
	orZero bool
}

const (
	unbounded = math.MaxFloat64
	// aboveZero is the least duration that there is.
	aboveZero = 1e-9
)

var (
	anyNumber   = bounds{least: -unbounded, most: unbounded}
	notNegative = bounds{most: unbounded}
	positive    = bounds{least: aboveZero, most: unbounded}
	fromOne     = bounds{least: 1, most: unbounded}
	percentage  = bounds{most: 100}
	markBit     = bounds{most: 31}
	portNumber  = bounds{least: 1, most: 65535}
	portOrOff   = bounds{least: 1, most: 65535, orZero: true}
)

// commonBounds go by a flag's name, or a field's where it has no flag. What is not listed may not be negative.
var commonBounds = map[string]bounds{
	"audit-log-batch-throttle-burst":              anyNumber,
	"audit-log-batch-throttle-qps":                anyNumber,
	"concurrent-service-endpoint-syncs":           {least: 1, most: 50},
	"config-sync-period":                          positive,
	"container-log-max-files":                     {least: 2, most: unbounded},
	"containerLogMaxWorkers":                      fromOne,
	"containerLogMonitorInterval":                 {least: 3, most: unbounded},
	"cpu-cfs-quota-period":                        {least: 0.001, most: 1},
	"crashLoopBackOff.maxContainerRestartPeriod":  {least: 1, most: 300},
	"apiserver-count":                             fromOne,
	"eviction-max-pod-grace-period":               anyNumber,
	"goaway-chance":                               {most: 0.02},
	"healthz-port":                                portOrOff,
	"image-gc-high-threshold":                     percentage,
	"image-gc-low-threshold":                      percentage,
	"insecure-port":                               portOrOff,
	"iptables-drop-bit":                           markBit,
	"iptables-masquerade-bit":                     markBit,
	"iptablesDropBit":                             markBit,
	"iptablesMasqueradeBit":                       markBit,
	"iptables-sync-period":                        positive,
	"kube-api-qps":                                anyNumber,
	"kubelet-port":                                portNumber,
	"kubelet-read-only-port":                      portOrOff,
	"kubernetes-service-node-port":                portOrOff,
	"leader-elect-lease-duration":                 positive,
	"leader-elect-renew-deadline":                 positive,
	"leader-elect-retry-period":                   positive,
	"log-flush-frequency":                         positive,
	"max-endpoints-per-slice":                     {least: 1, most: 1000},
	"maximum-dead-containers":                     anyNumber,
	"maximum-dead-containers-per-container":       anyNumber,
	"maxParallelImagePulls":                       fromOne,
	"memoryThrottlingFactor":                      {least: aboveZero, most: 1},
	"metrics-port":                                portOrOff,
	"mirroring-concurrent-service-endpoint-syncs": {least: 1, most: 50},
	"mirroring-max-endpoints-per-subset":          {least: 1, most: 1000},
	"nftables.masqueradeBit":                      markBit,
	"node-monitor-period":                         positive,
	"node-status-max-images":                      {least: -1, most: unbounded},
	"node-status-update-frequency":                positive,
	"oom-score-adj":                               {least: -1000, most: 1000},
	"parallelism":                                 fromOne,
	"percentageOfNodesToScore":                    percentage,
	"pod-max-pids":                                anyNumber,
	"nodeLeaseDurationSeconds":                    fromOne,
	"tracing.samplingRatePerMillion":              {most: 1_000_000},
	"userNamespaces.idsPerPod":                    {least: 1 << 16, most: 1<<32 - 1},
	"podInitialBackoffSeconds":                    fromOne,
	"port":                                        portOrOff,
	"read-only-port":                              portOrOff,
	"runtime-request-timeout":                     fromOne,
	"secure-port":                                 portOrOff,
	"service-account-max-token-expiration":        {least: 3600, most: 1 << 32, orZero: true},
	"shutdownGracePeriod":                         {least: 1, most: unbounded, orZero: true},
	"shutdownGracePeriodCriticalPods":             {least: 1, most: unbounded, orZero: true},
	"terminated-pod-gc-threshold":                 anyNumber,
	"volume-stats-agg-period":                     anyNumber,
}

// ownBounds are those in which one component differs from the rest.
var ownBounds = map[model.ComponentName]map[string]bounds{
	model.APIServer: {"secure-port": portNumber},
	model.EtcdComponent: {
		"compact-hash-check-time": positive, "experimental-compact-hash-check-time": positive,
		"distributed-tracing-sampling-rate": {most: 1_000_000}, "experimental-distributed-tracing-sampling-rate": {most: 1_000_000},
		"election-timeout": {least: 1, most: 50_000}, "heartbeat-interval": fromOne,
		"max-request-bytes":   {least: 1024, most: unbounded}, // a member must be able to announce itself
		"quota-backend-bytes": anyNumber,
	},
	model.Kubelet: {"kube-api-qps": notNegative, "port": portNumber},
}

func boundsOf(c *engine.Component, name string) bounds {
	if b, listed := ownBounds[c.Name][name]; listed {
		return b
	}
	if b, listed := commonBounds[name]; listed {
		return b
	}
	// A controller without workers starts, and does nothing.
	if strings.HasPrefix(name, "concurrent-") {
		return fromOne
	}
	return notNegative
}

func checkBounds(c *engine.Component, s *model.Setting) {
	kind := string(s.Shape)
	if flag := c.Spec.Flag(s.Flag); flag != nil {
		kind = flag.Type
	}
	// The attach-detach period has a rule of its own.
	if !slices.Contains([]string{"int", "int32", "uint", "float", "float32", "duration"}, kind) || s.Flag == flags.SyncPeriod {
		return
	}
	b := boundsOf(c, s.Name())
	if value, _ := Number(s.Value); b.hold(value) {
		return
	}
	c.Fail(model.CodeOutOfBounds, s.Input, fmt.Sprintf("%s of %s cannot be %s", s.Name(), c.Name, s.Value), "give "+b.describe(kind))
}

func (b bounds) hold(value float64) bool {
	return value == 0 && b.orZero || b.least <= value && value <= b.most
}

// Number reads a number, or a duration as seconds.
func Number(text string) (float64, bool) {
	if text == "" || !strings.ContainsAny(text[:1], "+-.0123456789") {
		return 0, false
	}
	if whole, err := strconv.ParseInt(text, 0, 64); err == nil {
		return float64(whole), true
	}
	if period, err := time.ParseDuration(text); err == nil {
		return period.Seconds(), true
	}
	value, err := strconv.ParseFloat(text, 64)
	return value, err == nil
}

func (b bounds) describe(kind string) string {
	spell := func(value float64) string {
		if kind == "duration" {
			return time.Duration(value * float64(time.Second)).String()
		}
		return strconv.FormatFloat(value, 'f', -1, 64)
	}
	text := "at least " + spell(b.least)
	if b.least == aboveZero {
		text = "more than zero"
	}
	if b.most != unbounded {
		text += " and at most " + spell(b.most)
	}
	return text + phrase.When(b.orZero, ", or 0")
}
