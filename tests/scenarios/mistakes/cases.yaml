name: a deleted class holds its pool and its objects, while the other pool is resized
running: true
delete: [InferenceClass/h100]
set: {"spec.nodePools[l4].nodeCount": 3, "spec.nodePools[h100].nodeCount": 0}
problems: ["Error ClassNotFound spec.nodePools[h100].className"]
keeps: [pool/h100/1, deviceclass/h100, resourceclaimtemplate/default/h100-node, protect/inferenceclass/h100]
has: {pool/l4/1 ~.nodeCount: 3, "status schedulablePools[h100].phase": Held}
---
name: a class name that no object could have is not looked up
running: true
set: {"spec.nodePools[h100].className": H100/80}
problems: ["Error ClassNotFound spec.nodePools[h100].className"]
keeps: [pool/h100/1]
---
name: a new pool with a misspelt class withholds only itself
running: true
set: {"spec.nodePools[more]": {name: more, className: l44}}
problems: ["Error ClassNotFound spec.nodePools[more].className"]
lacks: [pool/more/1]
has: {"status schedulablePools[more].phase": Blocked, "status schedulablePools[l4].phase": Ready}
---
name: a class for another cloud
running: true
set:
  h100 spec.provisioning:
    provider: EKS
    eks: {instanceType: p5.4xlarge, accelerator: {type: nvidia-h100, count: 1}}
problems: ["Error ClassMismatch spec.nodePools[h100].className"]
says: [the pool h100 is on GKE, the class h100 is for EKS]
keeps: [pool/h100/1, deviceclass/h100]
---
name: a bad quantity and a bad version
running: true
set:
  h100 spec.devices[gpu].capacity.memory.value: 80 GB
  h100 spec.devices[gpu].attributes: {cudaComputeCapability: {version: "9.0"}}
problems:
- Error InvalidField spec.devices[gpu].capacity.memory.value
- Error InvalidField spec.devices[gpu].attributes.cudaComputeCapability.version
- Error ClassInvalid spec.nodePools[h100].className
says: [InferenceClass/h100, write it like 80Gi, like 9.0.0]
keeps: [pool/h100/1, deviceclass/h100]
---
name: a wrong type in one pool and an unknown field in the other hold both, and are both reported
running: true
set: {"spec.nodePools[h100].nodeCount": "3", "spec.nodePools[l4].maxNodecount": 3}
problems:
- Error InvalidField spec.nodePools[h100].nodeCount
- Error UnknownField spec.nodePools[l4].maxNodecount
says: [without quotes, "did you mean maxNodeCount?"]
keeps: [pool/h100/1, pool/l4/1, deviceclass/l4, protect/inferenceclass/l4]
---
name: a fraction is not a count
set: {"spec.nodePools[h100].nodeCount": 1.5}
problems: ["Error InvalidField spec.nodePools[h100].nodeCount"]
has: {pool/l4/1 ~.nodeCount: 1}
---
name: a pool whose own name is broken is not taken for removed
running: true
set: {"spec.nodePools[h100].name": H100}
fatal: InvalidField
says: ["spec.nodePools[H100].name"]
---
name: nor are pools under a misspelt key
running: true
set: {spec.nodePools: null, spec.nodepools: [{name: h100, className: h100}]}
fatal: UnknownField
says: ["did you mean nodePools?"]
---
name: two pools of one name
set: {"spec.nodePools[l4].name": h100}
fatal: InvalidField
says: ['"h100" is listed twice']
---
name: no spec
set: {spec: null}
fatal: MissingField
---
name: an unknown kind
running: true
set: {kind: InferenceClutser}
fatal: UnknownKind
says: [InferenceClutser, InferenceCluster]
---
name: a version that YAML read as a number
set: {spec.cluster.gke.kubernetesVersion: 1.3}
fatal: InvalidField
says: [spec.cluster.gke.kubernetesVersion, put it in quotes]
---
name: a Kubernetes with no DRA keeps what is published
running: true
set: {spec.cluster.gke.kubernetesVersion: "1.33"}
problems: [Error Unsupported spec.cluster.gke.kubernetesVersion]
keeps: [pool/h100/1, deviceclass/h100, order/deviceclass/h100@provider-config/kubernetes]
---
name: bounds out of order
set: {"spec.nodePools[h100]": {name: h100, className: h100, minNodeCount: 9, maxNodeCount: 2, nodeCount: 5}}
problems:
- Error InvalidField spec.nodePools[h100].minNodeCount
- Error InvalidField spec.nodePools[h100].maxNodeCount
---
name: labels that are not labels, or are ours
set:
  spec.nodePools[h100].labels: {"a b": c, team: "{{ .Values }}"}
  spec.nodePools[l4].labels: {modelplane.ai/pool: other}
problems:
- Error InvalidField spec.nodePools[h100].labels[a b]
- Error InvalidField spec.nodePools[h100].labels.team
- Error InvalidField spec.nodePools[l4].labels[modelplane.ai/pool]
---
name: the cluster's identity cannot change
running: true
set: {spec.cluster.gke.clusterName: staging}
fatal: ImmutableField
says: [spec.cluster.gke.clusterName]
---
name: nor can its source
running: true
set: {spec.cluster: {source: Existing, existing: {secretRef: {name: kubeconfig}}}}
fatal: ImmutableField
---
name: two classes that would make one DeviceClass
add:
- apiVersion: modelplane.ai/v1alpha1
  kind: InferenceClass
  metadata: {name: l4-x}
  spec:
    provisioning: {provider: GKE, gke: {machineType: g2-standard-4, accelerator: {type: nvidia-l4, count: 1}}}
    devices: [{name: gpu, driver: gpu.nvidia.com, deviceClassName: gpu.nvidia.com}]
first: {"l4 spec.devices[gpu].name": x}
running: true
set: {"spec.nodePools[more]": {name: more, className: l4-x}}
problems: ["Error NameCollision spec.devices[x]", "Error NameCollision spec.devices[gpu]"]
keeps: [deviceclass/l4-x, resourceclaimtemplate/default/l4-x-1]
