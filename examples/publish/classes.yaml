apiVersion: modelplane.ai/v1alpha1
kind: InferenceClass
metadata:
  name: a100
spec:
  devices:
  - name: gpu
    driver: gpu.nvidia.com
    deviceClassName: gpu.nvidia.com
    count: 8
    attributes:
      architecture: {string: Ampere}
    capacity:
      memory: {value: 40Gi}
  publish:
    namespaces: [default]
