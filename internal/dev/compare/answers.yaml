# The fragments that generated profiles are made of. Add new ones at the end of a list.
clouds:
  metal: {controlPlane: {endpoint: 192.0.2.10}}
  aws: {cloud: {provider: aws, zones: [eu-west-1a, eu-west-1b]}}
  gce: {cloud: {provider: gce, zones: [europe-west1-b], project: shop}}
  azure: {cloud: {provider: azure, zones: [eastus-1], azure: {subscriptionID: sub, tenantID: tenant, storageAccountID: /subscriptions/sub/state}}}
  openstack: {cloud: {provider: openstack, zones: [nova], externalNetwork: public}, kops: {image: ubuntu-24.04}}
  hetzner: {cloud: {provider: hetzner, zones: [fsn1]}}
  digitalocean: {cloud: {provider: digitalocean, zones: [fra1]}}
sound:
  - {features: {audit: true}}
  - {features: {encryption: true}}
  - {features: {hardening: cis}}
  - {features: {oidc: {issuerURL: "https://login.example.com", clientID: kubernetes, groupsPrefix: "-", usernameClaim: email}}}
  - {features: {secureKubelet: false}}
  - {features: {bootstrapTokens: true}}
  - {registry: mirror.example.com/kubernetes}
  - {networking: {plugin: cilium, kubeProxy: false}}
  - {networking: {topology: private, clusterDomain: corp.internal}, access: {bastion: true}}
  - {networking: {plugin: aws-vpc}, pools: [{name: small, machineType: t3.medium, max: 20}]}
  - {networking: {plugin: kubenet}}
  - {networking: {ipFamily: dual}}
  - {networking: {ipFamily: ipv6}}
  - {cloud: {controller: in-tree}, kubernetesVersion: 1.26.3}
  - {cloud: {tags: {team: shop}, legacyLoadBalancerName: true}}
  - {cidrs: {network: [10.20.0.0/16], pods: [10.128.0.0/14], services: [10.32.0.0/20], nodeMaskIPv4: 23, clusterDNS: 10.32.0.53, reserved: [192.168.0.0/16]}}
  - {access: {dns: public, dnsZone: example.com, apiFrom: [198.51.100.0/24], sshFrom: [198.51.100.0/24]}, kops: {stateStore: "s3://state"}}
  - {access: {loadBalancer: internal, loadBalancerInCluster: true}}
  - {controlPlane: {count: 3, endpoint: "api.example.com:443", advertiseAddress: 192.0.2.10, kubelet: {flags: {max-pods: 30}}}}
  - {controlPlane: {hosted: true}}
  - {etcd: {servers: ["https://192.0.2.5:2379"]}}
  - {etcd: {servers: ["http://192.0.2.5:2379"], tls: false}}
  - {pools: [{name: linux}, {name: win, os: windows, kubelet: {flags: {max-pods: 20}}}]}
  - {pools: [{name: old, kubernetesVersion: 1.31.2, kubelet: {config: {maxPods: 40}}}, {name: new}]}
  - {pools: [{name: gpu, machineType: p3.2xlarge, min: 0, max: 4, labels: {team: ml}, taints: ["gpu=true:NoSchedule"], tags: {cost: ml}}]}
  - {pools: [{name: a, kubelet: {unset: [image-gc-high-threshold], featureGates: {MemoryQoS: true}, flags: {kube-reserved: cpu=1}}}, {name: b}]}
  - {components: {kube-apiserver: {flags: {v: 4, secure-port: 8443, enable-admission-plugins: AlwaysPullImages, service-account-issuer: ["https://a.example.com", "https://b.example.com"]}}}}
  - {components: {kube-apiserver: {flags: {token-auth-file: /srv/tokens.csv, audit-log-path: /srv/log/audit.log}}}}
  - {components: {kube-controller-manager: {flags: {controllers: "-ttl", node-monitor-grace-period: 1m}, unset: [v]}}}
  - {components: {kube-scheduler: {flags: {leader-elect-lease-duration: 20s}, config: {percentageOfNodesToScore: 40}}}}
  - {components: {kubelet: {flags: {event-qps: 0, eviction-hard: "memory.available<200Mi"}, config: {shutdownGracePeriod: 30s}}}}
  - {components: {kube-proxy: {flags: {proxy-mode: ipvs}, config: {conntrack: {maxPerCore: 0}}}}}
  - {components: {cloud-controller-manager: {flags: {v: 4, concurrent-service-syncs: 2}}}}
  - {passthrough: {kubeadm: {ClusterConfiguration: {apiServer: {certSANs: [api.example.com]}}, JoinConfiguration: {nodeRegistration: {imagePullPolicy: Never}}}}}
  - {passthrough: {kops: {spec: {channel: alpha}}}}
odd:
  - {name: Bad_Name, registry: "https://a b"}
  - {name: shop.k8s.local, access: {dns: private}}
  - {name: "", kubernetesVersion: "", networking: {plugin: ""}}
  - {apiVersion: kubewiz/v9}
  - {kubernetesVersion: "1.30"}
  - {kubernetesVersion: latest}
  - {kubernetesVersion: 1.99.0}
  - {kubernetesVersion: 1.5.0}
  - {kubernetesVersion: 1.9.3, features: {audit: true, encryption: true, hardening: cis, nvidiaDevicePlugin: true}}
  - {kubernetesVersion: 1.37.0}
  - {target: kubadm, cloud: {provider: amazon}, networking: {plugin: calicoo, ipFamily: both}}
  - {netwrking: {}, controlPlane: {count: many}, pools: {name: a}}
  - {cloud: {controller: in-tree}}
  - {cloud: {controller: none}, networking: {plugin: kubenet}}
  - {cloud: {provider: metal, controller: external}}
  - {cloud: {provider: azure, zones: [], controller: in-tree}, kubernetesVersion: 1.15.3, networking: {plugin: azure-cni, policy: azure}, pools: [{name: gpu, machineType: Standard_NC6}, {name: win, os: windows}]}
  - {cloud: {region: nowhere, zones: [nowhere-1a, us-east-1a, us-east-1a]}}
  - {cloud: {zones: []}}
  - {cloud: {networkID: vpc-1, project: p, externalNetwork: n, azure: {adminUser: me}, tags: {KubernetesCluster: x, "aws:a": b, Name: c}}}
  - {networking: {policy: calico, kubeProxy: false, clusterDomain: "Bad Domain"}}
  - {networking: {plugin: flannel, kubeProxy: false}}
  - {networking: {plugin: kubenet, policy: calico, topology: private}}
  - {networking: {plugin: kube-router, kubeProxy: true}}
  - {cidrs: {pods: [10.96.0.0/16], services: [10.96.0.0/12], reserved: [10.96.0.0/24]}}
  - {cidrs: {pods: [10.244.1.7/16], services: [8.8.0.0/16], network: [172.17.0.0/16]}}
  - {cidrs: {pods: [nonsense], services: [10.0.0.0/8], network: [127.0.0.0/8], clusterDNS: x}}
  - {cidrs: {pods: [10.244.0.0/24], services: [10.96.0.0/30], clusterDNS: 10.1.1.1}, pools: [{name: big, max: 6000}]}
  - {cidrs: {pods: ["fd00::/48", 10.0.0.0/16, 10.1.0.0/16], services: ["fd01::/64"], nodeMaskIPv6: 120}}
  - {cidrs: {nodeMaskIPv4: 28}}
  - {cidrs: {nodeMaskIPv4: 8, network: [10.0.0.0/28]}, kops: {nonMasqueradeCIDR: 192.168.0.0/24}}
  - {cidrs: {network: [10.0.0.0/16], subnets: [{name: a, zone: eu-west-1a, cidr: 10.0.0.0/28}, {name: b, zone: eu-west-1a, type: private, cidr: 10.0.0.0/24}, {name: c, type: utility, cidr: 10.9.0.0/24, ipv6CIDR: "/64#1", id: subnet-1}]}, pools: [{name: p, subnets: [a, b, z], max: 50}, {name: q, zones: [eu-west-1a]}]}
  - {cidrs: {subnets: [{name: a, zone: eu-west-1a}, {name: b, zone: eu-west-1a}, {name: a, cidr: bad}]}, pools: [{name: q, zones: [eu-west-1a]}]}
  - {access: {api: dns, dns: none, loadBalancer: internal, apiFrom: [0.0.0.0/0, bad], sshFrom: [0.0.0.0/0], bastionName: b.example.com}}
  - {access: {bastion: true}, kops: {stateStore: bucket, encryptEtcdVolumes: false, image: own}}
  - {controlPlane: {count: 2, endpoint: "", machineType: t9.huge}}
  - {controlPlane: {count: 0, endpoint: "https://a:b", advertiseAddress: 127.0.0.1}}
  - {controlPlane: {count: 3, groups: [{name: a, subnets: [x], etcdMember: m}, {name: a, zones: [eu-west-1b], etcdMember: m}]}}
  - {controlPlane: {hosted: true, count: 3, kubelet: {flags: {v: 3}}}, features: {audit: true, hardening: cis}, etcd: {tls: false}, components: {kube-apiserver: {flags: {v: 3}}}}
  - {etcd: {servers: ["http://a:2379", "https://b:2379", c], tls: true, manager: true}}
  - {etcd: {manager: false, tls: false}}
  - {pools: [{name: a, min: 5, max: 1}, {name: a}, {name: control-plane}, {name: Bad Name}, {min: -1}]}
  - {pools: [{name: a, kubernetesVersion: 1.20.1}, {name: b, kubernetesVersion: 1.37.1}, {name: c, kubernetesVersion: x}]}
  - {pools: [{name: a, labels: {node-role.kubernetes.io/a: "", "bad key": x, ok: "bad value"}, taints: [x, "a=b:Never"]}]}
  - {pools: [{name: jump, role: bastion, kubelet: {flags: {v: 3}}}, {name: api, role: apiserver}, {name: none, min: 0, max: 0}]}
  - {pools: [{name: win, os: windows, kubelet: {flags: {cgroups-per-qos: true, cgroup-driver: systemd}}}, {name: l, kubelet: {flags: {windows-service: true, node-ip: 10.0.0.1, max-pods: 500, cluster-dns: 10.0.0.2}}}]}
  - {features: {oidc: {issuerURL: "http://login"}, bootstrapTokens: false, nvidiaDevicePlugin: false}}
  - {features: {oidc: {clientID: a}, secureKubelet: false, hardening: cis}}
  - {features: {oidc: {issuerURL: "https://a.example.com", clientID: a}}, components: {kube-apiserver: {flags: {oidc-client-id: b, anonymous-auth: false, authentication-config: /etc/a.yaml}}}}
  - {components: {kube-apiserver: {flags: {anonymous-auth: false, authorization-mode: AlwaysAllow, service-node-port-range: 1-65535, insecure-port: 0, "bad name": x}, config: {a: b}}}}
  - {components: {kube-apiserver: {flags: {enable-admission-plugins: "PodSecurityPolicy,Nope,NodeRestriction", disable-admission-plugins: NodeRestriction, service-cluster-ip-range: 10.244.0.0/20, etcd-servers: x}, unset: [client-ca-file, nothing, service-account-key-file]}}}
  - {components: {kube-controller-manager: {flags: {attach-detach-reconcile-sync-period: 500ms, controllers: "nope,-bootstrapsigner", cluster-cidr: 10.0.0.0/8, allocate-node-cidrs: false, node-cidr-mask-size: 30, leader-elect-renew-deadline: 1h}}}}
  - {components: {kube-scheduler: {flags: {config: /etc/own.yaml, kubeconfig: /a}, config: {profiles: [{schedulerName: a, plugins: {score: {enabled: [{name: Nope}]}}}]}}}}
  - {components: {kubelet: {flags: {max-pods: 10, "--max-pods": 11, image-gc-low-threshold: 99, feature-gates: "Nope=true", register-with-taints: x}, config: {maxPods: 20, eventRecordQPS: x, nodeStatusUpdateFrequency: 5m, oomScoreAdj: 0, apiVersion: v1}}}}
  - {components: {kubelet: {featureGates: {CSIMigration: true, SidecarContainers: false, AllAlpha: true}, flags: {anonymous-auth: true, authorization-mode: AlwaysAllow, eviction-soft: "memory.available<1Gi", network-plugin: kubenet}, config: {maxPods: 0}, unset: [eviction-hard]}}}
  - {components: {kube-proxy: {flags: {proxy-mode: userspace, cluster-cidr: 10.9.0.0/16, hostname-override: a, v: 3}, unset: [kubeconfig]}}}
  - {passthrough: {kubeadm: {Nope: {a: b}, ClusterConfiguration: {nope: 1, featureGates: {Nope: true}}, pools: {missing: {a: b}}}, kops: {spec: {kubelet: {maxPods: 5}, nope: 1}, kind: X}}}
