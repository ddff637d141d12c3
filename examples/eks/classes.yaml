apiVersion: modelplane.ai/v1alpha1
kind: InferenceClass
metadata:
  name: h200
spec:
  provisioning:
    provider: EKS
    eks:
      instanceType: p5en.48xlarge
      diskSizeGb: 1024
      accelerator: {type: nvidia-h200, count: 8}
  devices:
  - name: gpu
    driver: gpu.nvidia.com
    deviceClassName: gpu.nvidia.com
    count: 8
    attributes:
      architecture: {string: Hopper}
    capacity:
      memory: {value: 143771Mi}
  - name: efa
    driver: dra.net
    deviceClassName: efa.networking.k8s.aws
    count: 16
---
apiVersion: modelplane.ai/v1alpha1
kind: InferenceClass
metadata:
  name: t4g
spec:
  provisioning:
    provider: EKS
    eks:
      instanceType: g5g.xlarge
      accelerator: {type: nvidia-t4g, count: 1}
  devices:
  - name: gpu
    driver: gpu.nvidia.com
    deviceClassName: gpu.nvidia.com
    count: 1
    attributes:
      architecture: {string: Turing}
    capacity:
      memory: {value: 15Gi}
