apiVersion: modelplane.ai/v1alpha1
kind: InferenceClass
metadata:
  name: a100
spec:
  provisioning:
    provider: AKS
    aks:
      vmSize: Standard_NC24ads_A100_v4
      accelerator: {type: nvidia-a100, count: 1}
  devices:
  - name: gpu
    driver: gpu.nvidia.com
    deviceClassName: gpu.nvidia.com
    count: 1
    attributes:
      architecture: {string: Ampere}
    capacity:
      memory: {value: 80Gi}
---
apiVersion: modelplane.ai/v1alpha1
kind: InferenceClass
metadata:
  name: mi300x
spec:
  provisioning:
    provider: AKS
    aks:
      vmSize: Standard_ND96isr_MI300X_v5
      diskSizeGb: 512
      accelerator: {type: amd-mi300x, count: 8}
  devices:
  - name: gpu
    driver: gpu.amd.com
    deviceClassName: gpu.amd.com
    count: 8
    attributes:
      productName: {string: AMD_Instinct_MI300X_OAM}
    capacity:
      memory: {value: 196592Mi}
