# A private three-zone cluster on AWS, with a GPU pool that scales from zero.
apiVersion: kubewiz/v1
name: prod.example.com
kubernetesVersion: 1.36.8
target: kops
cloud:
  provider: aws
  region: eu-west-1
  zones: [eu-west-1a, eu-west-1b, eu-west-1c]
  tags: {CostCenter: "0042"}
networking:
  plugin: cilium
  topology: private
access:
  apiFrom: 203.0.113.0/24
  sshFrom: 203.0.113.0/24
  bastion: true
kops:
  stateStore: s3://example-kops-state
controlPlane:
  count: 3
pools:
  - name: workers
    machineType: m7i.large
    min: 3
    max: 12
  - name: gpu
    machineType: g5.xlarge
    min: 0
    max: 4
    labels: {pool: gpu}
    taints: [nvidia.com/gpu=present:NoSchedule]
