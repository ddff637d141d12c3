name: a node group waits for its launch template's version
problems: ["Notice Waiting spec.nodePools[h200]"]
lacks: [pool/h200/1]
has:
  support/launch-template/h200/1 ~.instanceType: p5en.48xlarge
  support/launch-template/h200/1 ~.instanceMarketOptions: {marketType: capacity-block}
  support/launch-template/h200/1 ~.blockDeviceMappings: [{deviceName: /dev/xvda, ebs: {volumeSize: 1024}}]
  support/launch-template/h200/1 ~.networkInterfaces[0].interfaceType: efa
  support/launch-template/h200/1 ~.networkInterfaces[15]:
    networkCardIndex: 15
    deviceIndex: 1
    interfaceType: efa-only
    securityGroups: [sg-0c1c1c1c1c1c1c1c1, sg-0efa0efa0efa0efa0]
  support/launch-template/h200/1 ~.networkInterfaces[16]: null
  support/launch-template/h200/1 ~.vpcSecurityGroupIds: null
---
name: and then names it by number, leaving the machine and the disk to it
settle: true
has:
  pool/h200/1 ~.launchTemplate.version: "1"
  pool/h200/1 ~.capacityType: CAPACITY_BLOCK
  pool/h200/1 ~.subnetIds: [subnet-0bbbbbbbbbbbbbbbb]
  pool/h200/1 ~.amiType: AL2023_x86_64_NVIDIA
  pool/h200/1 ~.scalingConfig: {minSize: 2, maxSize: 2, desiredSize: 2}
  pool/h200/1 ~.instanceTypes: null
  pool/h200/1 ~.diskSize: null
  pool/h200/1 ~.version: null
  release/aws-dranet ~.values.nodeSelector[modelplane.ai/fabric]: EFA
---
name: an Arm spot pool, with a role and a kubeconfig composed for it
has:
  pool/arm-spot/1 ~.amiType: AL2023_ARM_64_NVIDIA
  pool/arm-spot/1 ~.capacityType: SPOT
  pool/arm-spot/1 ~.subnetIds: [subnet-0aaaaaaaaaaaaaaaa, subnet-0bbbbbbbbbbbbbbbb]
  pool/arm-spot/1 ~.taint: [{key: nvidia.com/gpu, value: "true", effect: NO_SCHEDULE}]
  support/node-policy/cni ~.policyArn: arn:aws:iam::aws:policy/AmazonEKS_CNI_Policy
  support/cluster-auth spec.writeConnectionSecretToRef: {name: training-kubeconfig}
  order/pool/arm-spot/1@node-role spec.of.kind: Role
  order/support/provider-config/kubernetes@cluster-auth spec.of.kind: ClusterAuth
---
name: a role and a kubeconfig that are given are not composed
set:
  spec.cluster.eks.nodeRoleArn: arn:aws:iam::1:role/nodes
  spec.cluster.access: {secretRef: {name: mine}}
has: {pool/arm-spot/1 ~.nodeRoleArn: "arn:aws:iam::1:role/nodes"}
lacks: [support/node-role, support/node-policy/cni, support/cluster-auth]
---
name: an autoscaled group has no standing size, and says that it needs an autoscaler
settle: true
set: {"spec.nodePools[arm-spot].minNodeCount": 0, "spec.nodePools[arm-spot].maxNodeCount": 5}
problems:
- Warning AutoscalerRequired spec.nodePools[arm-spot].maxNodeCount
- Warning CannotWakeFromZero spec.nodePools[arm-spot].minNodeCount
has:
  pool/arm-spot/1 ~.scalingConfig: null
  pool/arm-spot/1 spec.initProvider.scalingConfig: {minSize: 0, maxSize: 5, desiredSize: 2}
  pool/arm-spot/1 spec.managementPolicies: [Observe, Create, Update, Delete]
---
name: raising the minimum above the live size raises the size with it
first: {"spec.nodePools[arm-spot].maxNodeCount": 5}
running: true
set: {"spec.nodePools[arm-spot].nodeCount": 3}
problems: ["Warning AutoscalerRequired spec.nodePools[arm-spot].maxNodeCount"]
settle: true
has: {"status schedulablePools[arm-spot].observedNodes": 3, pool/arm-spot/1 ~.scalingConfig: null}
---
name: a fixed group of no nodes still has a maximum of one
set: {"spec.nodePools[arm-spot].nodeCount": 0}
has: {pool/arm-spot/1 ~.scalingConfig: {minSize: 0, maxSize: 1, desiredSize: 0}}
---
name: subnets found by label are narrowed to one zone, never widened
set: {spec.cluster.eks.subnets: null, "spec.nodePools[arm-spot].zones": [us-east-2a, us-east-2b]}
problems: ["Warning ZoneMismatch spec.nodePools[arm-spot].zones"]
has:
  pool/arm-spot/1 ~.subnetIdSelector:
    matchLabels: {modelplane.ai/cluster: training, modelplane.ai/zone: us-east-2a}
---
name: a zone with no subnet
set: {"spec.nodePools[arm-spot].zones": [us-east-2c]}
problems: ["Error ZoneMismatch spec.nodePools[arm-spot].zones"]
---
name: moving between capacityBlock and a reservation of it replaces nothing
running: true
set:
  spec.nodePools[h200].reservationRef: null
  spec.nodePools[h200].capacityBlock: {capacityReservationId: cr-0123456789abcdef0}
keeps: [support/launch-template/h200/1]
has: {"status schedulablePools[h200].phase": Ready}
---
name: a Capacity Block is in one zone
set:
  spec.nodePools[h200].reservationRef: null
  spec.nodePools[h200].fabric: null
  spec.nodePools[h200].zones: null
  spec.nodePools[h200].capacityBlock: {capacityReservationId: cr-0a}
problems:
- Error ReservationMismatch spec.nodePools[h200].zones
- Warning Prerequisite spec.nodePools[h200].fabric
---
name: an ordinary reservation has no market options
settle: true
set: {CapacityReservation/h200-block spec.eks.type: OnDemand}
has:
  pool/h200/1 ~.capacityType: ON_DEMAND
  support/launch-template/h200/1 ~.instanceMarketOptions: null
  support/launch-template/h200/1 ~.capacityReservationSpecification.capacityReservationTarget:
    capacityReservationId: cr-0123456789abcdef0
---
name: a deleted reservation holds its pool, and all that the pool needs
running: true
delete: [CapacityReservation/h200-block]
problems: ["Error ReservationNotFound spec.nodePools[h200].reservationRef.name"]
keeps: [pool/h200/1, support/launch-template/h200/1, order/pool/h200/1@launch-template/h200/1, release/aws-dranet]
---
name: a launch template outlives the removal of its pool
running: true
set: {"spec.nodePools[h200]": null, spec.deletePools: [h200]}
lacks: [pool/h200/1]
keeps: [support/launch-template/h200/1]
---
name: and goes once the pool has gone
running: true
settle: true
set: {"spec.nodePools[h200]": null, spec.deletePools: [h200]}
lacks: [support/launch-template/h200/1, release/aws-dranet, protect/inferenceclass/h200]
---
name: spot cannot use a reservation
set: {"spec.nodePools[h200].capacityType": Spot}
problems: ["Error Unsupported spec.nodePools[h200].capacityType"]
---
name: EFA on a machine that has none
set: {"spec.nodePools[arm-spot].fabric": {type: EFA}, "spec.nodePools[arm-spot].zones": [us-east-2a]}
problems: ["Error HardwareMismatch spec.nodePools[arm-spot].fabric"]
---
name: there is no image for AMD
set:
  t4g spec:
    provisioning: {provider: EKS, eks: {instanceType: g4ad.xlarge, accelerator: {type: amd, count: 1}}}
    devices: [{name: gpu, driver: gpu.amd.com, deviceClassName: gpu.amd.com}]
problems: ["Error Unsupported spec.nodePools[arm-spot].className"]
