name: NVIDIA's shares are claims for pods to share, and never templates
has:
  status deviceClassNames: [l4]
  status draDrivers[0].featureGates: [MPSSupport, TimeSlicingSettings]
  resourceclaim/default/l4-mps-25 ~.manifest.spec.devices.config:
  - requests: [gpu]
    opaque:
      driver: gpu.nvidia.com
      parameters:
        apiVersion: resource.nvidia.com/v1beta1
        kind: GpuConfig
        sharing: {strategy: MPS, mpsConfig: {defaultActiveThreadPercentage: 25}}
  resourceclaim/default/l4-ts ~.manifest.spec.devices.config[0].opaque.parameters.sharing:
    strategy: TimeSlicing
    timeSlicingConfig: {interval: Default}
lacks: [resourceclaimtemplate/default/l4-mps-25]
---
name: a template for a share would take a whole GPU
set: {spec.claims: [{name: quarter, devices: [{name: gpu, share: {percent: 25}}]}]}
problems: ["Error Unsupported spec.claims[quarter].devices[gpu].share"]
says: ["shared: true"]
---
name: a shared claim limits each of its pods
set: {spec.claims: [{name: quarter, shared: true, devices: [{name: gpu, share: {percent: 25, memory: 4Gi}}]}]}
has:
  resourceclaim/default/quarter ~.manifest.spec.devices.config[0].opaque.parameters.sharing.mpsConfig:
    defaultActiveThreadPercentage: 25
    defaultPinnedDeviceMemoryLimit: 4Gi
  status claims[quarter].pod.resourceClaims: [{name: devices, resourceClaimName: quarter}]
