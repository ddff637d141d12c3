apiVersion: modelplane.ai/v1alpha1
kind: InferenceClass
metadata:
  name: l40s
spec:
  provisioning:
    provider: Vultr
    vultr:
      plan: vcg-l40s-16c-180g-48vram
      accelerator: {type: nvidia-l40s, count: 1}
  devices:
  - name: gpu
    driver: gpu.nvidia.com
    deviceClassName: gpu.nvidia.com
    count: 1
    attributes:
      architecture: {string: Ada Lovelace}
    capacity:
      memory: {value: 49140Mi}
