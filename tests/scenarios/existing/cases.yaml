name: nothing is provisioned, and the nodes are taken to have the customary taint
has:
  status schedulablePools[h100].phase: Unmanaged
  status schedulablePools[h100].pod.tolerations[0].key: nvidia.com/gpu
  support/provider-config/kubernetes spec.credentials.secretRef.name: rack-kubeconfig
lacks: [pool/h100/1]
---
name: a mistyped class keeps what was published for the pool, though there is no record
first: {spec.dra: {requestByName: true, installDrivers: true}}
running: true
set: {"spec.nodePools[h100].className": h10O}
problems: ["Error ClassNotFound spec.nodePools[h100].className"]
keeps:
- deviceclass/h100
- resourceclaimtemplate/default/h100-8
- protect/inferenceclass/h100
- release/dra-driver-nvidia-gpu
- support/provider-config/helm
- mutatingadmissionpolicy/gpupools-request-by-name
---
name: fields that only provisioning could honour
set: {"spec.nodePools[h100].zones": [a], "spec.nodePools[h100].labels": {a: b}}
problems: ["Warning NoEffect spec.nodePools[h100].zones", "Warning NoEffect spec.nodePools[h100].labels"]
---
name: request by name needs its gate before 1.36
set: {spec.cluster.existing.kubernetesVersion: "1.35", spec.dra: {requestByName: true}}
problems: [Error FeatureGateMissing spec.cluster.existing.kubernetesVersion]
lacks: [validatingadmissionpolicy/gpupools-request-by-name]
---
name: AMD partitions are offered as they were cut
set:
  h100 spec.devices[gpu]: {name: gpu, driver: gpu.amd.com, deviceClassName: gpu.amd.com, partitions: [dpx_nps1]}
  spec.claims: [{name: halves, devices: [{name: gpu, count: 2, partition: dpx-nps1}]}]
has: {status deviceClassNames: [h100, h100-dpx-nps1], "status claims[halves].pools": [h100]}
---
name: and not shared
set:
  h100 spec.devices[gpu]: {name: gpu, driver: gpu.amd.com, deviceClassName: gpu.amd.com, sharing: [MPS]}
problems: ["Error Unsupported spec.devices[gpu].sharing", "Error ClassInvalid spec.nodePools[h100].className"]
