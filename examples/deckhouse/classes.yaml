apiVersion: modelplane.ai/v1alpha1
kind: InferenceClass
metadata:
  name: ml-ai-h100
spec:
  devices:
  - name: gpu
    driver: gpu.deckhouse.io
    deviceClassName: ml-ai-h100 # The driver makes no class, so name the one that this makes.
    attributes:
      vendor: {string: nvidia}
      productName: {string: NVIDIA H100 NVL}
    capacity:
      memory: {value: 95830Mi}
    partitions: [1g12gb]
    sharing: [MPS, TimeSlicing]
    sharePercents: [25, 50]
    passthrough: true
