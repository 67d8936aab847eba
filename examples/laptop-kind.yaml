# A test cluster on one machine: three nodes in containers, with an audit log and an ingress port.
apiVersion: kubewiz/v1
name: laptop
kubernetesVersion: 1.35.0
target: kind
networking:
  plugin: kindnet
pools:
- name: web
  min: 1
  labels: {ingress-ready: "true"}
- name: batch
  min: 1
  taints: ["dedicated=batch:NoSchedule"]
  kubelet:
    flags: {max-pods: 30}
features:
  audit: true
passthrough:
  kind:
    pools:
      web:
        extraPortMappings:
        - {containerPort: 80, hostPort: 8080}
