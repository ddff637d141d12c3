name: a class composes nothing, and says what it would give
has: {status role: GPU, status deviceClassNames: [h100]}
lacks: [deviceclass/h100]
---
name: more memory than the driver will publish
set: {"spec.devices[gpu].capacity.memory.value": 80Gi}
problems: ["Error HardwareMismatch spec.devices[gpu].capacity.memory"]
says: ["81559Mi, 361Mi short of 80Gi", declare 81559Mi]
---
name: which is a warning if the class says so
set: {"spec.devices[gpu].capacity.memory.value": 80Gi, spec.hardwareCheck: Warn}
problems: ["Warning HardwareMismatch spec.devices[gpu].capacity.memory"]
---
name: so little memory that the DeviceClass would match nothing
set: {"spec.devices[gpu].capacity.memory.value": 40Gi}
problems: ["Error HardwareMismatch spec.devices[gpu].capacity.memory"]
---
name: more GPUs than the machine has
set: {spec.provisioning.gke.accelerator.count: 8, "spec.devices[gpu].count": 8}
problems:
- Error HardwareMismatch spec.provisioning.gke.accelerator.count
- Error HardwareMismatch spec.devices[gpu].count
---
name: another accelerator string
set: {spec.provisioning.gke.accelerator.type: nvidia-h100}
problems: [Error HardwareMismatch spec.provisioning.gke.accelerator.type]
says: [use nvidia-h100-80gb]
---
name: another model, where the type is free text
set: {spec.provisioning: {provider: EKS, eks: {instanceType: p5.4xlarge, accelerator: {type: nvidia-a100, count: 1}}}}
problems: [Error HardwareMismatch spec.provisioning.eks.accelerator.type]
---
name: another architecture and product
set: {"spec.devices[gpu].attributes": {architecture: {string: Ampere}, productName: {string: H100}}}
problems:
- Error HardwareMismatch spec.devices[gpu].attributes.architecture
- Error HardwareMismatch spec.devices[gpu].attributes.productName
says: [NVIDIA H100 80GB HBM3]
---
name: another vendor's driver
set: {"spec.devices[gpu].driver": gpu.amd.com, "spec.devices[gpu].deviceClassName": gpu.amd.com}
problems: ["Error HardwareMismatch spec.devices[gpu].driver"]
---
name: another processor
set: {spec.provisioning.architecture: arm64}
problems: [Error HardwareMismatch spec.provisioning.architecture]
---
name: no GPU at all
set: {spec.provisioning.gke.machineType: e2-small}
problems: [Error HardwareMismatch spec.provisioning.gke.machineType]
---
name: an unknown machine is a warning
set: {spec.provisioning.gke.machineType: a3-higgpu-1g}
problems: [Warning HardwareUnverified spec.provisioning.gke.machineType]
says: ["did you mean a3-highgpu-1g?"]
---
name: so is contradicting a row that is unconfirmed
set: {spec.provisioning.gke.machineType: a3-edgegpu-8g}
problems:
- Warning HardwareUnverified spec.provisioning.gke.machineType
- Warning HardwareMismatch spec.provisioning.gke.accelerator.count
- Warning HardwareMismatch spec.devices[gpu].count
---
name: an N1 takes only some counts
set:
  spec.provisioning.gke: {machineType: n1-standard-8, accelerator: {type: nvidia-tesla-t4, count: 3}}
  spec.devices[gpu].count: 3
  spec.devices[gpu].capacity: null
problems: [Error HardwareMismatch spec.provisioning.gke.accelerator.count]
says: [1 or 2 or 4]
---
name: a profile that the card lacks
set: {"spec.devices[gpu].partitions": [1g5gb]}
problems: ["Error HardwareMismatch spec.devices[gpu].partitions"]
says: [no profile 1g.5gb, use one of 1g.10gb]
---
name: MPS on a card from before Volta
set:
  spec.provisioning.gke: {machineType: n1-standard-8, accelerator: {type: nvidia-tesla-p100, count: 1}}
  spec.devices[gpu].capacity: null
  spec.devices[gpu].sharing: [MPS]
problems: ["Error Unsupported spec.devices[gpu].sharing"]
says: [compute capability 7.0, use TimeSlicing]
---
name: driver gates that exclude each other
set: {"spec.devices[gpu].partitions": [1g.10gb], "spec.devices[gpu].passthrough": true}
problems: ["Error DriverGateConflict spec.devices[gpu]"]
says: [DynamicMIG and PassthroughSupport, "partitioning: Static"]
---
name: a misspelt attribute, and one of the wrong type
set: {"spec.devices[gpu].attributes": {architechture: {string: Hopper}, driverVersion: {string: "580"}}}
problems:
- Warning UnpublishedKey spec.devices[gpu].attributes.architechture
- Error InvalidField spec.devices[gpu].attributes.driverVersion
says: ["did you mean architecture?"]
---
name: a DeviceClass that nothing makes
set: {"spec.devices[gpu].deviceClassName": gpu.nvidia.io}
problems: ["Warning DeviceClassNotFound spec.devices[gpu].deviceClassName"]
---
name: a class named like a driver's own DeviceClass
set: {metadata.name: gpu.nvidia.com}
problems: ["Error NameCollision spec.devices[gpu]"]
---
name: selectors that leave a DeviceClass with nothing
set: {"spec.devices[gpu].selectors": [{cel: 'device.attributes["gpu.nvidia.com"].architecture == "Ampere"'}]}
problems: ["Error NoMatchingDevice spec.devices[gpu].selectors[0].cel"]
---
name: a node with more devices than a claim holds has no node template
set: {"spec.devices[nic]": {name: nic, driver: nic.example.com, deviceClassName: nic.example.com, count: 32}}
problems: [Warning TooManyDevices spec.devices]
