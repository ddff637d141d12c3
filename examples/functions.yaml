# For `crossplane render`, with `gpupools serve --insecure --address 127.0.0.1:9443` running.
apiVersion: pkg.crossplane.io/v1
kind: Function
metadata:
  name: gpupools-function-gpupools
  annotations:
    render.crossplane.io/runtime: Development
spec:
  package: registry.example.com/gpupools/function-gpupools:v0.1.0
