apiVersion: modelplane.ai/v1alpha1
kind: InferenceClass
metadata:
  name: l4
spec:
  devices:
  - name: gpu
    driver: gpu.nvidia.com
    deviceClassName: gpu.nvidia.com
    count: 1
    attributes:
      architecture: {string: Ada Lovelace}
    capacity:
      memory: {value: 23034Mi}
    sharing: [MPS, TimeSlicing]
    sharePercents: [25, 50]
