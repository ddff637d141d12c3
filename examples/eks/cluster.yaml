apiVersion: modelplane.ai/v1alpha1
kind: InferenceCluster
metadata:
  name: training
spec:
  cluster:
    source: EKS
    eks:
      region: us-east-2
      clusterName: training
      kubernetesVersion: "1.36"
      securityGroupIds: [sg-0c1c1c1c1c1c1c1c1, sg-0efa0efa0efa0efa0]
      subnets:
      - {id: subnet-0aaaaaaaaaaaaaaaa, zone: us-east-2a}
      - {id: subnet-0bbbbbbbbbbbbbbbb, zone: us-east-2b}
  deletionPolicy: Protect
  nodePools:
  # Its node group appears once the launch template has a version.
  - name: h200
    className: h200
    nodeCount: 2
    zones: [us-east-2b]
    reservationRef: {name: h200-block}
    fabric: {type: EFA}
  - name: arm-spot
    className: t4g
    nodeCount: 2
    capacityType: Spot
  dra:
    installDrivers: true
