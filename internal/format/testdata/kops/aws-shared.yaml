apiVersion: kubewiz/v1
name: shop.example.com
kubernetesVersion: 1.36.2
target: kops
cloud: {provider: aws, networkID: vpc-0a1b}
networking: {plugin: aws-vpc}
cidrs:
  network: 10.20.0.0/16
  clusterDNS: 169.254.20.10
  subnets:
    - {name: inner, zone: us-east-1a, type: private, id: subnet-1}
    - {name: outer, zone: us-east-1a, type: utility, id: subnet-2}
access: {dns: private, loadBalancer: internal}
controlPlane:
  groups: [{name: master-a, subnets: [inner], etcdMember: old}]
pools:
  - {name: api, role: apiserver, machineType: m5.large}
  - {name: gpu, machineType: g5.xlarge, min: 0, tags: {Team: "007"}}
passthrough:
  kops:
    Cluster:
      spec:
        iam: {legacy: false, useServiceAccountExternalPermissions: true}
        serviceAccountIssuerDiscovery: {discoveryStore: s3://keys/shop, enableAWSOIDCProvider: true}
        karpenter: {enabled: true}
        subnets: [{name: inner, egress: nat-0c2d}]
        etcdClusters: [{name: events, $patch: delete}]
    InstanceGroup: {spec: {rootVolumeSize: 64}}
    groups:
      gpu: {spec: {rootVolumeSize: 200, manager: Karpenter, minSize: null}}
    documents:
      - {apiVersion: v1, kind: Namespace, metadata: {name: shop}}
