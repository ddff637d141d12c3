apiVersion: modelplane.ai/v1alpha1
kind: InferenceClass
metadata:
  name: h100
spec:
  devices:
  - name: gpu
    driver: gpu.nvidia.com
    deviceClassName: gpu.nvidia.com
    count: 2
    attributes:
      architecture: {string: Hopper}
      deviceID: {string: "0x2330"} # All that a passthrough device says of its model.
    capacity:
      memory: {value: 81559Mi}
    passthrough: true
