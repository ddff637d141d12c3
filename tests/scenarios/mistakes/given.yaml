apiVersion: modelplane.ai/v1alpha1
kind: InferenceCluster
metadata: {name: prod}
spec:
  cluster:
    source: GKE
    gke: {region: us-central1-a, clusterName: prod, kubernetesVersion: "1.36"}
  nodePools:
  - {name: h100, className: h100}
  - {name: l4, className: l4}
---
apiVersion: modelplane.ai/v1alpha1
kind: InferenceClass
metadata: {name: h100}
spec:
  provisioning:
    provider: GKE
    gke: {machineType: a3-highgpu-1g, accelerator: {type: nvidia-h100-80gb, count: 1}}
  devices:
  - name: gpu
    driver: gpu.nvidia.com
    deviceClassName: gpu.nvidia.com
    capacity: {memory: {value: 81559Mi}}
---
apiVersion: modelplane.ai/v1alpha1
kind: InferenceClass
metadata: {name: l4}
spec:
  provisioning:
    provider: GKE
    gke: {machineType: g2-standard-8, accelerator: {type: nvidia-l4, count: 1}}
  devices:
  - {name: gpu, driver: gpu.nvidia.com, deviceClassName: gpu.nvidia.com}
