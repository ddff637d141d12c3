name: NVIDIA's passthrough has a gate, and no config for its webhook to refuse
has:
  status draDrivers[0].featureGates: [PassthroughSupport]
  resourceclaimtemplate/default/h100-vfio-2 ~.manifest.spec.spec.devices.config: null
---
name: a claim for it goes through the driver's class
set: {spec.claims: [{name: vm, devices: [{name: gpu, passthrough: true}]}]}
has:
  resourceclaimtemplate/default/vm ~.manifest.spec.spec.devices.requests[gpu].exactly.deviceClassName: vfio.gpu.nvidia.com
