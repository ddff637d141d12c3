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
