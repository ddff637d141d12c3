apiVersion: modelplane.ai/v1alpha1
kind: InferenceClass
metadata:
  name: l4
spec:
  provisioning:
    provider: GKE
    gke:
      machineType: g2-standard-24
      accelerator: {type: nvidia-l4, count: 2}
  devices:
  - name: gpu
    driver: gpu.nvidia.com
    deviceClassName: gpu.nvidia.com
    count: 2
    attributes:
      architecture: {string: Ada Lovelace}
    capacity:
      memory: {value: 23034Mi}
