apiVersion: kubewiz/v1
name: shop.example.com
kubernetesVersion: 1.36.2
target: kops
cloud: {provider: gce, zones: [europe-west1-b, europe-west1-c], project: shop}
networking: {plugin: gce-alias}
features:
  audit: true
  encryption: true
  hardening: cis
  oidc: {issuerURL: "https://login.example.com", clientID: kubernetes}
