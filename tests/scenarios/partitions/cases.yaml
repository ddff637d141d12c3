name: each profile has a class, and the driver is told to cut on demand
set: {spec.dra: {installDrivers: true}}
has:
  status deviceClassNames: [h100, h100-1g10gb, h100-3g40gb]
  status draDrivers[0].kubernetesFeatureGates: [DRAPartitionableDevices]
  release/dra-driver-nvidia-gpu ~.values.featureGates: {DynamicMIG: true}
---
name: a cluster that would drop the counters gets no partitions
set: {spec.cluster.existing.kubernetesVersion: "1.35", "h100 spec.devices[gpu].partitions": [1g10gb]}
problems: [Error FeatureGateMissing spec.cluster.existing.kubernetesVersion]
says: [DRAPartitionableDevices]
has: {status deviceClassNames: [h100]}
---
name: MPS on a partition needs it cut beforehand
set: {"h100 spec.devices[gpu].sharing": [MPS], "h100 spec.devices[gpu].partitioning": Static}
has:
  resourceclaim/default/h100-1g10gb-mps-25 ~.manifest.spec.devices.config[0].opaque.parameters.kind: MigDeviceConfig
  status draDrivers[0].featureGates: [MPSSupport]
---
name: a second class whose gates would stop the driver changes nothing that runs
add:
- apiVersion: modelplane.ai/v1alpha1
  kind: InferenceClass
  metadata: {name: l4}
  spec: {devices: [{name: gpu, driver: gpu.nvidia.com, deviceClassName: gpu.nvidia.com, sharing: [MPS]}]}
first: {spec.dra: {installDrivers: true}}
running: true
set: {"spec.nodePools[l4]": {name: l4, className: l4}}
problems: ["Error DriverGateConflict spec.devices[gpu]", "Error DriverGateConflict spec.devices[gpu]"]
keeps: [release/dra-driver-nvidia-gpu, deviceclass/h100-1g10gb]
lacks: [resourceclaim/default/l4-mps-25]
---
name: a claim for partitions goes through the driver's class for them
set: {spec.claims: [{name: mixed, devices: [{name: a, partition: 3g40gb}, {name: b, partition: 1g.10gb, count: 4}]}]}
has:
  resourceclaimtemplate/default/mixed ~.manifest.spec.spec.devices.requests[a].exactly.deviceClassName: mig.nvidia.com
---
name: a layout that does not fit the card
set: {spec.claims: [{name: mixed, devices: [{name: a, partition: 3g40gb}, {name: b, partition: 1g.10gb, count: 5}]}]}
problems: ["Error NotEnoughDevices spec.claims[mixed].devices"]
---
name: a profile that the class does not list
set: {spec.claims: [{name: small, devices: [{name: gpu, partition: 1g.5gb}]}]}
problems: ["Error NoMatchingDevice spec.claims[small].devices[gpu].partition"]
says: ["use one of 1g.10gb, 3g.40gb"]
---
name: a partition cannot be time-sliced, or passed through
set:
  spec.claims:
  - {name: a, devices: [{name: gpu, partition: 1g.10gb, share: {strategy: TimeSlicing}}]}
  - {name: b, devices: [{name: gpu, partition: 1g.10gb, passthrough: true}]}
  - {name: c, devices: [{name: gpu, share: {percent: 50}, passthrough: true}]}
problems:
- Error Unsupported spec.claims[a].devices[gpu].share.strategy
- Error Unsupported spec.claims[b].devices[gpu].passthrough
- Error Unsupported spec.claims[c].devices[gpu].passthrough
