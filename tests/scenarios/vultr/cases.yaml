name: an autoscaled pool's quantity is only its start, and VKE's device plugin is kept off
has:
  pool/l40s/1 ~.nodeQuantity: null
  pool/l40s/1 ~.autoScaler: true
  pool/l40s/1 ~.minNodes: 1
  pool/l40s/1 spec.initProvider: {nodeQuantity: 1}
  pool/l40s/1 spec.managementPolicies: [Observe, Create, Update, Delete]
  pool/l40s/1 ~.labels[2]: {key: nvidia.com/gpu.deploy.device-plugin, value: "false"}
  pool/l40s/1 ~.taints[1]: {key: team, value: vision, effect: NoSchedule}
---
name: all that Vultr lacks is refused
set:
  spec.nodePools[l40s].minNodeCount: 0
  spec.nodePools[l40s].zones: [ewr]
  spec.nodePools[l40s].tags: {team: ml}
  spec.nodePools[l40s].capacityType: Spot
  spec.nodePools[l40s].fabric: {type: InfiniBand}
problems:
- Error Unsupported spec.nodePools[l40s].minNodeCount
- Error Unsupported spec.nodePools[l40s].zones
- Error Unsupported spec.nodePools[l40s].tags
- Error Unsupported spec.nodePools[l40s].capacityType
- Error Unsupported spec.nodePools[l40s].fabric
