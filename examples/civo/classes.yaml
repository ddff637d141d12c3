apiVersion: modelplane.ai/v1alpha1
kind: InferenceClass
metadata:
  name: l40s
spec:
  provisioning:
    provider: Civo
    civo:
      size: an.g1.l40s.kube.x1
      accelerator: {type: nvidia-l40s, count: 1}
  devices:
  - name: gpu
    driver: gpu.nvidia.com
    deviceClassName: gpu.nvidia.com
    count: 1
    attributes:
      architecture: {string: Ada Lovelace}
    capacity:
      memory: {value: 46068Mi}
---
apiVersion: modelplane.ai/v1alpha1
kind: InferenceClass
metadata:
  name: medium
spec:
  provisioning:
    provider: Civo
    civo:
      size: g4p.kube.medium
  devices:
  - name: cpu
    driver: dra.cpu
    deviceClassName: dra.cpu
    capacity:
      cpu: {value: "6"} # Eight vCPUs, less the two that the driver keeps.
