name: a fabric is a GPU cluster that the pool refers to, and that outlives it
has:
  support/gpu-cluster/research-fabric-2-6005001fd3 ~.infinibandFabric: fabric-2
  pool/h100/1 ~.template.gpuCluster.idRef.name: research-fabric-2-6005001fd3
  pool/h100/1 ~.template.resources: {platform: gpu-h100-sxm, preset: 8gpu-128vcpu-1600gb}
  pool/h100/1 ~.template.gpuSettings: {driversPreset: cuda13.0}
  pool/h100/1 ~.fixedNodeCount: 2
  pool/h100/1 ~.version: null
  pool/h100/1 metadata.annotations[crossplane.io/external-name]: null
  order/pool/h100/1@gpu-cluster/research-fabric-2-6005001fd3 spec.of.kind: GpuCluster
---
name: spot is an empty object, and tags are the top-level labels
set: {"spec.nodePools[h100].capacityType": Spot, "spec.nodePools[h100].tags": {team: ml}}
has: {pool/h100/1 ~.template.preemptible: {}, pool/h100/1 ~.labels: {team: ml}}
---
name: a reservation is strict
add:
- apiVersion: modelplane.ai/v1alpha1
  kind: CapacityReservation
  metadata: {name: held}
  spec: {provider: Nebius, nebius: {id: capacityblockgroup-1}}
set: {"spec.nodePools[h100].reservationRef": {name: held}}
has: {pool/h100/1 ~.template.reservationPolicy: {policy: STRICT, reservationIds: [capacityblockgroup-1]}}
---
name: an autoscaled group has no starting size
set: {"spec.nodePools[h100].minNodeCount": 0, "spec.nodePools[h100].maxNodeCount": 4}
problems: ["Warning NoEffect spec.nodePools[h100].nodeCount"]
has: {pool/h100/1 ~.autoscaling: {minNodeCount: 0, maxNodeCount: 4}, pool/h100/1 ~.fixedNodeCount: null}
---
name: what Nebius would refuse or drop
set:
  spec.nodePools[h100].taints: [{key: team, effect: NoSchedule}]
  spec.nodePools[h100].labels: {node.kubernetes.io/role: gpu}
  spec.nodePools[h100].fabric.infiniband: null
problems:
- Error Unsupported spec.nodePools[h100].taints[team]
- Error Unsupported spec.nodePools[h100].labels[node.kubernetes.io/role]
- Error MissingField spec.nodePools[h100].fabric.infiniband
---
name: and what it lacks
set: {"spec.nodePools[h100].zones": [a], "spec.nodePools[h100].nodeCount": 101}
problems:
- Error Unsupported spec.nodePools[h100].zones
- Error LimitExceeded spec.nodePools[h100].nodeCount
