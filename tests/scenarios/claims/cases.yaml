name: a claim that fits is a template with the user's selector untouched, and status says how to use it
has:
  resourceclaimtemplate/default/llama-70b ~.manifest.spec.spec.devices.requests[gpu].exactly:
    deviceClassName: gpu.nvidia.com
    allocationMode: ExactCount
    count: 4
    selectors: [{cel: {expression: 'device.capacity["gpu.nvidia.com"].memory.compareTo(quantity("70Gi")) >= 0'}}]
  status claims[llama-70b]:
    name: llama-70b
    kind: ResourceClaimTemplate
    pools: [h100]
    pod:
      nodeSelector: {modelplane.ai/pool: h100}
      tolerations: [{key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}]
      resourceClaims: [{name: devices, resourceClaimTemplateName: llama-70b}]
---
name: one that fits several pools reaches them all, in its own namespaces
set: {"spec.claims[llama-70b]": {name: any, namespaces: [ml], devices: [{name: gpu}]}}
has:
  status claims[any].pools: [h100, l4]
  status claims[any].pod.nodeSelector: null
  resourceclaimtemplate/ml/any kind: Object
lacks: [resourceclaimtemplate/default/any]
---
name: one that no longer fits stays as it was published
running: true
set:
  spec.claims[llama-70b].pool: h100
  spec.claims[llama-70b].devices[gpu].selectors[0].cel: device.capacity["gpu.nvidia.com"].memory.compareTo(quantity("80Gi")) >= 0
problems: ["Error NoMatchingDevice spec.claims[llama-70b].devices[gpu].selectors[0].cel"]
says: ["memory is 81559Mi, 361Mi short of 80Gi (pool h100)"]
keeps: [resourceclaimtemplate/default/llama-70b]
---
name: so does one that cannot be read
running: true
set: {"spec.claims[llama-70b].devices[gpu].count": four}
problems: ["Error InvalidField spec.claims[llama-70b].devices[gpu].count"]
keeps: [resourceclaimtemplate/default/llama-70b]
---
name: an edited template is removed before it is made again
running: true
set: {"spec.claims[llama-70b].devices[gpu].count": 8}
problems: [Notice Waiting]
lacks: [resourceclaimtemplate/default/llama-70b]
---
name: under the same name
running: true
settle: true
set: {"spec.claims[llama-70b].devices[gpu].count": 8}
has: {"resourceclaimtemplate/default/llama-70b ~.manifest.spec.spec.devices.requests[gpu].exactly.count": 8}
---
name: a selector that the API server would refuse
set: {"spec.claims[llama-70b].devices[gpu].selectors[0].cel": 'device.capacity["gpu.nvidia.com"].memory >= quantity("8Gi")'}
problems: ["Error SelectorRejected spec.claims[llama-70b].devices[gpu].selectors[0].cel"]
says: [compareTo]
lacks: [resourceclaimtemplate/default/llama-70b]
---
name: one that would fail at scheduling
set: {"spec.claims[llama-70b].devices[gpu].selectors[0].cel": 'device.attributes["gpu.nvidia.com"].architechture == "Hopper"'}
problems: ["Error SelectorError spec.claims[llama-70b].devices[gpu].selectors[0].cel"]
says: ["did you mean `architecture`"]
---
name: one that reads what the class does not say is published, with a warning
set: {"spec.claims[llama-70b].devices[gpu].selectors[0].cel": 'device.attributes["gpu.nvidia.com"].brand == "Nvidia"'}
problems: ["Warning SelectorUnjudged spec.claims[llama-70b].devices[gpu].selectors[0].cel"]
has: {"status claims[llama-70b].pools": [h100]}
---
name: one that leans on a key that only the class has
set:
  h100 spec.devices[gpu].attributes.nvlink: {bool: true}
  spec.claims[llama-70b].devices[gpu].selectors[0].cel: device.attributes["gpu.nvidia.com"].nvlink
problems: ["Warning UnpublishedKey spec.claims[llama-70b].devices[gpu].selectors[0].cel"]
---
name: one that would fail on another device of the node
set:
  h100 spec.devices:
  - {name: fast, driver: fpga.example.com, deviceClassName: fpga.example.com, attributes: {lanes: {int: 16}}}
  - {name: slow, driver: fpga.example.com, deviceClassName: fpga.example.com}
  spec.claims[llama-70b].devices: [{name: card, selectors: [{cel: 'device.attributes["fpga.example.com"].lanes > 8'}]}]
problems: ["Warning SelectorError spec.claims[llama-70b].devices[card].selectors[0].cel"]
says: [tries the device slow first]
---
name: a loose request leaves the large card to the request that needs it
set:
  h100 spec.devices:
  - {name: a, driver: gpu.nvidia.com, deviceClassName: gpu.nvidia.com, capacity: {memory: {value: 80Gi}}}
  - {name: b, driver: gpu.nvidia.com, deviceClassName: gpu.nvidia.com, capacity: {memory: {value: 24Gi}}}
  spec.claims[llama-70b].devices[gpu].count: 1
  spec.claims[llama-70b].devices[any]: {name: any}
has: {"status claims[llama-70b].pools": [h100]}
---
name: a Synthetic device steers the claim, and is not in it
set:
  h100 spec.devices[nic]: {name: nic, claim: Synthetic, driver: nic.example.com}
  spec.claims[llama-70b].devices:
  - {name: gpu}
  - {name: fabric, selectors: [{cel: 'device.driver == "nic.example.com"'}]}
has:
  status claims[llama-70b].pools: [h100]
  resourceclaimtemplate/default/llama-70b ~.manifest.spec.spec.devices.requests:
  - {name: gpu, exactly: {deviceClassName: gpu.nvidia.com, allocationMode: ExactCount, count: 1}}
---
name: more than a node has
set: {"spec.claims[llama-70b].devices[gpu].count": 9, "spec.claims[llama-70b].pool": h100}
problems: ["Error NotEnoughDevices spec.claims[llama-70b].devices[gpu].count"]
---
name: more than a claim holds
set: {"spec.claims[llama-70b].devices[gpu].count": 33}
problems: ["Error TooManyDevices spec.claims[llama-70b].devices"]
---
name: a match on topology that a class cannot describe
set: {"spec.claims[llama-70b].matchAttribute": resource.kubernetes.io/pcieRoot}
problems: ["Warning SelectorUnjudged spec.claims[llama-70b].matchAttribute"]
has:
  resourceclaimtemplate/default/llama-70b ~.manifest.spec.spec.devices.constraints:
  - matchAttribute: resource.kubernetes.io/pcieRoot
---
name: a match on a key that the driver lacks
set: {"spec.claims[llama-70b].matchAttribute": gpu.nvidia.com/clique, "spec.claims[llama-70b].pool": h100}
problems: ["Error ConstraintUnsatisfiable spec.claims[llama-70b].matchAttribute"]
---
name: a pool that is not there, and a name that a class has taken
set: {"spec.claims[llama-70b].pool": h200, "spec.claims[l4-1]": {name: l4-1, devices: [{name: gpu}]}}
problems: ["Error InvalidField spec.claims[llama-70b].pool", "Error NameCollision spec.claims[l4-1].name"]
---
name: pools that need different DeviceClasses cannot share a template
set:
  l4 spec.devices: [{name: gpu, driver: gpu.amd.com, deviceClassName: gpu.amd.com}]
  spec.claims[llama-70b].devices: [{name: gpu}]
problems: ["Warning ClaimNarrowed spec.claims[llama-70b]"]
