apiVersion: modelplane.ai/v1alpha1
kind: InferenceClass
metadata:
  name: h100
spec:
  provisioning:
    provider: Nebius
    nebius:
      platform: gpu-h100-sxm
      preset: 8gpu-128vcpu-1600gb
      diskSizeGb: 200
      accelerator: {type: nvidia-h100, count: 8}
  devices:
  - name: gpu
    driver: gpu.nvidia.com
    deviceClassName: gpu.nvidia.com
    count: 8
    attributes:
      architecture: {string: Hopper}
    capacity:
      memory: {value: 81559Mi}
