# Two machines, with the timeouts that one emulated core needs.
name: lab
networking: {plugin: flannel}
cidrs: {network: 192.0.2.0/24}
kit: {distribution: debian}
pools:
  - name: workers
    min: 1
    max: 1
    labels: {example.com/team: web}
    kubelet:
      config: {maxPods: 42}
components:
  kube-controller-manager:
    flags: {leader-elect-lease-duration: 120s, leader-elect-renew-deadline: 100s}
  kube-scheduler:
    config:
      leaderElection: {leaseDuration: 120s, renewDeadline: 100s}
