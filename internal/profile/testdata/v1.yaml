# Every field of kubewiz/v1, though no valid cluster. Each release must read this as it stands:
# add a new field, but never change or remove a line.
apiVersion: kubewiz/v1
extends: []
fleet: shop
name: prod.example.com
kubernetesVersion: 1.36.2
target: kops
registry: registry.example.com/k8s
cloud:
  provider: aws
  controller: external
  region: eu-west-1
  zones: [eu-west-1a, eu-west-1b]
  tags:
    CostCenter: "0042"
  networkID: vpc-0123
  legacyLoadBalancerName: true
  project: my-project
  azure:
    subscriptionID: subscription
    tenantID: tenant
    adminUser: admin
    storageAccountID: account
  externalNetwork: public
networking:
  plugin: kubenet
  policy: calico
  ipFamily: dual
  kubeProxy: false
  topology: private
  clusterDomain: cluster.example
cidrs:
  network: [172.20.0.0/16]
  pods:
    - 100.96.0.0/11
    - fd00:10::/56
  services: [100.64.0.0/13]
  reserved: [10.50.0.0/16]
  loadBalancers: [172.20.0.240/28]
  nodeMaskIPv4: 24
  nodeMaskIPv6: 64
  clusterDNS: 100.64.0.10
  subnets:
    - name: a
      zone: eu-west-1a
      type: private
      cidr: 172.20.64.0/18
      ipv6CIDR: /64#1
      id: subnet-0123
access:
  api: load-balancer
  loadBalancer: internal
  loadBalancerInCluster: true
  dns: private
  dnsZone: example.com
  apiFrom: [192.0.2.0/24]
  sshFrom: []
  bastion: true
  bastionName: jump.example.com
kops:
  stateStore: s3://bucket
  image: my-image
  nonMasqueradeCIDR: 100.64.0.0/10
  encryptEtcdVolumes: false
talos:
  version: "1.14"
  layout: v1alpha1
controlPlane:
  count: 3
  endpoint: api.prod.example.com:6443
  names: [k8s.example.com]
  schedulable: true
  advertiseAddress: 172.20.64.10
  machineType: m6i.large
  groups:
    - name: control-plane-a
      subnets: [a]
      zones: [eu-west-1a]
      etcdMember: a
  hosted: true
  kubelet:
    flags:
      max-pods: 20
etcd:
  servers:
    - https://10.0.0.5:2379
  tls: true
  manager: false
pools:
  - name: gpu
    role: node
    os: linux
    kubernetesVersion: "1.35"
    machineType: g5.xlarge
    min: 0
    max: 10
    subnets: [a]
    zones: [eu-west-1b]
    labels:
      example.com/Pool: gpu
    taints:
      - nvidia.com/gpu=present:NoSchedule
    tags:
      Team: ml
    kubelet:
      flags:
        --max-pods: 50
      featureGates:
        UserNamespacesSupport: false
      config:
        evictionHard:
          memory.available: 500Mi
      unset: [protect-kernel-defaults]
features:
  secureKubelet: false
  nvidiaDevicePlugin: true
  bootstrapTokens: true
  audit: true
  oidc:
    issuerURL: https://login.example.com
    clientID: kubernetes
    usernameClaim: email
    usernamePrefix: '-'
    groupsClaim: roles
    groupsPrefix: 'sso:'
  encryption: true
  hardening: cis
  metrics: true
  reservations: true
  swap: true
kit:
  enabled: true
  distribution: ubuntu
  mirrors:
    docker.io:
      - https://mirror.example.com
  virtualIP: kube-vip
  loadBalancer: metallb
components:
  kube-apiserver:
    flags:
      tls-sni-cert-key: [a.crt, b.crt]
  kube-controller-manager:
    unset: [leader-elect]
  kube-scheduler:
    config:
      clientConnection:
        qps: 3.1
  kubelet:
    featureGates:
      NodeSwap: true
  kube-proxy:
    flags:
      v: 0
  cloud-controller-manager:
    flags:
      configure-cloud-routes: false
  etcd:
    flags:
      max-wals: 8
passthrough:
  kops:
    spec:
      hooks:
        - name: hook
  kubeadm:
    ClusterConfiguration:
      dns:
        disabled: true
  kind:
    networking:
      apiServerPort: 6443
  k3s:
    servers:
      disable:
        - traefik
  rke2:
    agents:
      selinux: true
