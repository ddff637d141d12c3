name: a published class composes its objects directly
has:
  deviceclass/a100 kind: DeviceClass
  resourceclaimtemplate/default/a100-8 spec.spec.devices.requests[gpu].exactly.count: 8
  resourceclaimtemplate/default/a100-node spec.spec.devices.requests[gpu].exactly.deviceClassName: gpu.nvidia.com
---
name: counts double up to the node's own, and a device's selectors narrow its class
set:
  spec.devices[gpu].count: 6
  spec.devices[gpu].selectors: [{cel: 'device.driver != ""'}]
has:
  resourceclaimtemplate/default/a100-6 metadata.name: a100-6
  deviceclass/a100 spec.selectors[1]: {cel: {expression: 'device.driver != ""'}}
lacks: [resourceclaimtemplate/default/a100-8, resourceclaimtemplate/default/a100-3]
---
name: a broken edit keeps what is published
running: true
set: {"spec.devices[gpu].capacity.memory.value": lots}
problems: ["Error InvalidField spec.devices[gpu].capacity.memory.value"]
keeps: [deviceclass/a100, resourceclaimtemplate/default/a100-1]
---
name: removing publish removes them
running: true
set: {spec.publish: null}
lacks: [deviceclass/a100, resourceclaimtemplate/default/a100-1]
---
name: somebody else's DeviceClass is not adopted
add: [{apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: {name: a100}}]
problems: ["Error NameCollision spec.devices[gpu]"]
lacks: [deviceclass/a100, resourceclaimtemplate/default/a100-1]
---
name: a Synthetic device yields nothing
set: {"spec.devices[nic]": {name: nic, claim: Synthetic, driver: nic.example.com}}
has: {status deviceClassNames: [a100], "resourceclaimtemplate/default/a100-node spec.spec.devices.requests[1]": null}
