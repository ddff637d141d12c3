name: a spot pool has all that Azure would fill in, and no surge
has:
  pool/a100-spot/1 ~.priority: Spot
  pool/a100-spot/1 ~.evictionPolicy: Delete
  pool/a100-spot/1 ~.spotMaxPrice: -1
  pool/a100-spot/1 ~.gpuDriver: Install
  pool/a100-spot/1 ~.upgradeSettings: null
  pool/a100-spot/1 ~.nodeCount: null
  pool/a100-spot/1 ~.orchestratorVersion: null
  pool/a100-spot/1 ~.tags: {team: serving}
  pool/a100-spot/1 ~.nodeLabels[kubernetes.azure.com/scalesetpriority]: spot
  pool/a100-spot/1 ~.nodeTaints:
  - nvidia.com/gpu=true:NoSchedule
  - kubernetes.azure.com/scalesetpriority=spot:NoSchedule
  status schedulablePools[a100-spot].pod.tolerations[0].key: kubernetes.azure.com/scalesetpriority
problems: [Warning HardwareUnverified spec.provisioning.aks.vmSize]
---
name: a fixed AMD pool has no driver of Azure's, and no spot or autoscaler fields
has:
  pool/mi300x/1 ~.gpuDriver: None
  pool/mi300x/1 ~.osSku: Ubuntu
  pool/mi300x/1 ~.upgradeSettings: {maxSurge: 10%}
  pool/mi300x/1 ~.nodeTaints: ["amd.com/gpu=true:NoSchedule"]
  pool/mi300x/1 ~.evictionPolicy: null
  pool/mi300x/1 ~.minCount: null
  pool/mi300x/1 ~.nodeCount: 1
problems: [Warning HardwareUnverified spec.provisioning.aks.vmSize]
---
name: installing AMD's driver says what else it needs
set: {spec.dra: {installDrivers: true}, "spec.nodePools[a100-spot]": null}
problems:
- Warning HardwareUnverified spec.provisioning.aks.vmSize
- Warning Prerequisite spec.dra.installDrivers
says: [amdgpu kernel driver]
has: {"release/k8s-gpu-dra-driver ~.values.kubeletPlugin.tolerations[0].key": amd.com/gpu}
---
name: InfiniBand, a reservation and a subnet
add:
- apiVersion: modelplane.ai/v1alpha1
  kind: CapacityReservation
  metadata: {name: held}
  spec: {provider: AKS, aks: {id: /subscriptions/s/capacityReservationGroups/g}}
set:
  spec.cluster.aks.subnetId: /subscriptions/s/subnets/nodes
  spec.nodePools[mi300x].fabric: {type: InfiniBand}
  spec.nodePools[mi300x].reservationRef: {name: held}
problems:
- Warning HardwareUnverified spec.provisioning.aks.vmSize
- Notice Prerequisite spec.nodePools[mi300x].fabric
has:
  pool/mi300x/1 ~.capacityReservationGroupId: /subscriptions/s/capacityReservationGroups/g
  pool/mi300x/1 ~.vnetSubnetId: /subscriptions/s/subnets/nodes
---
name: what AKS would refuse, all at once
set:
  spec.nodePools[mi300x]: null
  spec.nodePools[a100-spot].zones: [eastus-1]
  spec.nodePools[a100-spot].minNodeCount: 0
  spec.nodePools[a100-spot].labels: {kubernetes.azure.com/mode: system}
  spec.nodePools[a100-spot].fabric: {type: InfiniBand}
problems:
- Error ZoneMismatch spec.nodePools[a100-spot].zones
- Error Unsupported spec.nodePools[a100-spot].labels[kubernetes.azure.com/mode]
- Error Unsupported spec.nodePools[a100-spot].fabric
- Error HardwareMismatch spec.nodePools[a100-spot].fabric
- Warning CannotWakeFromZero spec.nodePools[a100-spot].minNodeCount
