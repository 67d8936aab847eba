# RKE2 with its CIS profile, an audit log and Cilium.
apiVersion: kubewiz/v1
name: bank.example.com
kubernetesVersion: 1.35.1
target: rke2
networking:
  plugin: cilium
controlPlane:
  count: 3
  endpoint: api.bank.example.com
pools:
  - name: apps
    min: 3
    max: 10
features:
  audit: true
  hardening: cis
  oidc: {issuerURL: "https://login.example.com", clientID: kubernetes}
