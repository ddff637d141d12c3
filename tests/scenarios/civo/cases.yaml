name: the image has no GPU driver, so the operator brings one
has:
  pool/l40s/1 ~.region: LON1
  release/dra-driver-nvidia-gpu ~.values.nvidiaDriverRoot: /run/nvidia/driver
  release/gpu-operator ~.values.driver.enabled: true
  release/gpu-operator ~.values.devicePlugin.enabled: false
---
name: cores are offered by amount, and one is always left for the node
has:
  pool/cpu/1 ~.taint: [{key: modelplane.ai/cpu, value: "true", effect: NoSchedule}]
  release/dra-driver-cpu ~.values.driverConfig: {reservedCPUs: 0-1}
  resourceclaimtemplate/default/medium-cpu-5 ~.manifest.spec.spec.devices.requests[cpu].exactly:
    deviceClassName: medium-cpu
    allocationMode: ExactCount
    count: 1
    capacity: {requests: {dra.cpu/cpu: "5"}}
lacks: [resourceclaimtemplate/default/medium-cpu-6]
---
name: cores need a gate that 1.35 has off
set: {spec.cluster.civo.kubernetesVersion: 1.35.1-k3s1}
problems:
- Error FeatureGateMissing spec.cluster.civo.kubernetesVersion
says: [DRAConsumableCapacity, "needed by medium-cpu, medium-node"]
lacks: [deviceclass/medium-cpu, resourceclaimtemplate/default/medium-node]
has: {deviceclass/l40s kind: Object}
---
name: unless it was turned on by hand
set: {spec.cluster.civo.kubernetesVersion: 1.35.1-k3s1, spec.dra.featureGates: [DRAConsumableCapacity]}
has: {deviceclass/medium-cpu kind: Object}
---
name: where the version is unknown, that is a warning
set: {spec.cluster.civo.kubernetesVersion: null}
problems:
- Warning KubernetesVersionUnknown spec.cluster.civo.kubernetesVersion
has: {deviceclass/medium-cpu kind: Object}
---
name: a class may not declare the cores that the driver keeps
set: {"medium spec.devices[cpu].capacity.cpu.value": "8"}
problems:
- Error HardwareMismatch spec.devices[cpu].capacity.cpu
- Error ClassInvalid spec.nodePools[cpu].className
says: [declare 6]
---
name: a claim spells the capacity as the driver does
set: {spec.claims: [{name: four, devices: [{name: cpu, capacity: {cpu: "4"}}]}]}
has:
  resourceclaimtemplate/default/four ~.manifest.spec.spec.devices.requests[cpu].exactly.capacity:
    requests: {dra.cpu/cpu: "4"}
  status claims[four].pools: [cpu]
---
name: and may not ask for part of a core
set: {spec.claims: [{name: half, pool: cpu, devices: [{name: cpu, capacity: {cpu: 500m}}]}]}
problems: ["Error Unsupported spec.claims[half].devices[cpu].capacity"]
---
name: new bounds bring the size inside, since Civo has none of its own
first: {"spec.nodePools[l40s].maxNodeCount": 4}
running: true
set: {"spec.nodePools[l40s].nodeCount": 3}
problems: ["Warning AutoscalerRequired spec.nodePools[l40s].maxNodeCount"]
settle: true
has: {"status schedulablePools[l40s].observedNodes": 3}
---
name: no pool is empty
set: {"spec.nodePools[l40s].nodeCount": 0}
problems: ["Error Unsupported spec.nodePools[l40s].nodeCount"]
---
name: turning the drivers off leaves their provider config until they have gone
running: true
set: {spec.dra.installDrivers: false}
lacks: [release/gpu-operator, release/dra-driver-cpu]
keeps: [support/provider-config/helm]
has: {"status draDrivers[0].installedByFunction": false, "status draDrivers[0].driver": dra.cpu}
