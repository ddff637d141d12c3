# This one cannot bind: an 80 GB card has a little less than 80Gi.
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata:
  name: eighty
spec:
  spec:
    devices:
      requests:
      - name: gpu
        exactly:
          deviceClassName: gpu.nvidia.com
          selectors:
          - cel:
              expression: device.capacity["gpu.nvidia.com"].memory.compareTo(quantity("80Gi")) >= 0
