name: one class for each allowed pair, with its units, capacity keys and config
has:
  status deviceClassNames:
  - ml-ai-h100
  - ml-ai-h100-1g12gb
  - ml-ai-h100-1g12gb-mps-percent
  - ml-ai-h100-mps-percent
  - ml-ai-h100-ts-percent
  - ml-ai-h100-vfio
  deviceclass/ml-ai-h100 ~.manifest.metadata.labels: {gpu.deckhouse.io/capacity-units: "1"}
  deviceclass/ml-ai-h100-ts-percent ~.manifest.metadata.labels: {gpu.deckhouse.io/capacity-units: "100"}
  resourceclaimtemplate/default/ml-ai-h100-mps-percent-25 ~.manifest.spec.spec.devices.requests[gpu].exactly.capacity:
    requests: {sharePercent: "25", gpu.deckhouse.io/memory: 23957Mi}
  resourceclaimtemplate/default/ml-ai-h100-1g12gb-mps-percent-25 ~.manifest.spec.spec.devices:
    requests:
    - name: gpu
      exactly:
        deviceClassName: ml-ai-h100-1g12gb-mps-percent
        allocationMode: ExactCount
        count: 1
        capacity: {requests: {sharePercent: "25"}}
    config:
    - requests: [gpu]
      opaque:
        driver: gpu.deckhouse.io
        parameters:
          apiVersion: resource.gpu.deckhouse.io/v1alpha1
          kind: MigDeviceConfig
          sharing: {strategy: MPS, mpsConfig: {defaultActiveThreadPercentage: 25}}
  resourceclaimtemplate/default/ml-ai-h100-vfio-1 ~.manifest.spec.spec.devices.config[0].opaque.parameters.kind: VfioDeviceConfig
---
name: a passthrough claim's pod selects the nodes that are ready for it
set: {spec.claims: [{name: vm, devices: [{name: gpu, passthrough: true}]}]}
has:
  status claims[vm].pod.nodeSelector: {modelplane.ai/pool: h100, node.deckhouse.io/gpu-vfio-ready: "true"}
---
name: its own webhook serves requests by name
set: {spec.dra: {requestByName: true}}
problems: [Notice NoEffect spec.dra.requestByName]
lacks: [mutatingadmissionpolicy/gpupools-request-by-name]
---
name: MetaX shares memory in steps of 128Mi
set:
  ml-ai-h100 spec.devices[gpu]:
    name: gpu
    driver: gpu.deckhouse.io
    deviceClassName: ml-ai-h100
    attributes: {vendor: {string: metax}}
    capacity: {memory: {value: 64Gi}}
    sharing: [SGPU]
  spec.claims: [{name: odd, devices: [{name: gpu, share: {percent: 10, memory: 1000Mi}}]}]
problems: ["Error Unsupported spec.claims[odd].devices[gpu].share.memory"]
says: [ask for 1024Mi]
has:
  resourceclaimtemplate/default/ml-ai-h100-sgpu-percent-10 ~.manifest.spec.spec.devices.requests[gpu].exactly.capacity:
    requests: {sharePercent: "10", gpu.deckhouse.io/memory: 6528Mi}
---
name: it cannot allocate AMD cards
set: {"ml-ai-h100 spec.devices[gpu].attributes": {vendor: {string: amd}}}
problems: ["Error Unsupported spec.devices[gpu].driver", "Error ClassInvalid spec.nodePools[h100].className"]
says: [gpu.amd.com]
