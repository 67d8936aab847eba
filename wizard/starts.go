package wizard

import (
	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/defaults/model"
)

// Start is a starting point for a new cluster: ordinary answers, which lead to files as they are.
type Start struct {
	// Name is what --from takes.
	Name, Title, About string
	Answers            defaults.Profile
}

// Starts lists the starting points. The first answers nothing, and only turns the kit on.
func Starts() []Start {
	kit := model.Kit{Enabled: new(true)}
	return []Start{
		{"defaults", "Any cluster, step by step", "Start from the defaults. Enter alone leads to working files.", defaults.Profile{Kit: kit}},
		{"laptop", "A laptop", "A test cluster in containers, with kind.", defaults.Profile{
			Name: "laptop", Target: model.Kind, Kit: kit, Pools: workers(1, 1),
		}},
		{"homelab", "A small homelab", "k3s on three small machines. One is the control plane, and all run pods.", defaults.Profile{
			Name: "homelab", Target: model.K3s, Kit: kit,
		}},
		{"ha", "Highly available", "kubeadm on your own machines, with three control-plane nodes. Replace the example addresses (192.168.1.x) with yours.", defaults.Profile{
			Name: "prod", Target: defaults.Kubeadm, Kit: model.Kit{Enabled: kit.Enabled, VirtualIP: model.KubeVIP}, Pools: workers(3, 3),
			Networking:   defaults.Networking{Plugin: defaults.Cilium},
			CIDRs:        defaults.CIDRs{LoadBalancers: []string{"192.168.1.240-192.168.1.250"}},
			ControlPlane: defaults.ControlPlane{Count: new(3), Endpoint: "192.168.1.239"},
			Features:     defaults.Features{Audit: true, Encryption: true},
		}},
		{"cloud", "Production in a cloud", "kOps on AWS, with private nodes and three control-plane nodes in three zones.", defaults.Profile{
			Name: "prod.k8s.local", Target: defaults.KopsTarget, Kit: kit, Pools: workers(3, 9),
			Cloud:        defaults.Cloud{Provider: defaults.AWS, Zones: []string{"us-east-1a", "us-east-1b", "us-east-1c"}},
			Networking:   defaults.Networking{Topology: defaults.PrivateTopology},
			ControlPlane: defaults.ControlPlane{Count: new(3)},
			Features:     defaults.Features{Audit: true, Encryption: true},
		}},
	}
}

func workers(fewest, most int) []defaults.Pool {
	return []defaults.Pool{{Name: "workers", Min: &fewest, Max: &most}}
}
