apiVersion: modelplane.ai/v1alpha1
kind: CapacityReservation
metadata:
  name: h200-block
spec:
  provider: EKS
  eks: {region: us-east-2, zone: us-east-2b, type: CapacityBlock, id: cr-0123456789abcdef0}
