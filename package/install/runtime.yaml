apiVersion: pkg.crossplane.io/v1beta1
kind: DeploymentRuntimeConfig
metadata:
  name: gpupools
spec:
  deploymentTemplate:
    spec:
      replicas: 2
      selector: {} # The schema requires one, and Crossplane fills it in.
      template:
        metadata:
          labels:
            app.kubernetes.io/name: function-gpupools
        spec:
          automountServiceAccountToken: false
          topologySpreadConstraints:
          - topologyKey: kubernetes.io/hostname
            maxSkew: 1
            whenUnsatisfiable: ScheduleAnyway
            labelSelector:
              matchLabels:
                app.kubernetes.io/name: function-gpupools
          containers:
          - name: package-runtime
            resources:
              requests: {cpu: 100m, memory: 200Mi}
              limits: {memory: 512Mi} # Room to decode a request of the largest size.
            # The kubelet's gRPC probe cannot present a client certificate.
            readinessProbe:
              tcpSocket: {port: grpc}
              periodSeconds: 5
            # This replaces Crossplane's default whole, so it repeats the user and the group.
            securityContext:
              runAsNonRoot: true
              runAsUser: 2000
              runAsGroup: 2000
              readOnlyRootFilesystem: true
              allowPrivilegeEscalation: false
              capabilities: {drop: [ALL]}
              seccompProfile: {type: RuntimeDefault}
---
# A Function installed as a dependency names the default runtime config. This overrides that.
apiVersion: pkg.crossplane.io/v1beta1
kind: ImageConfig
metadata:
  name: gpupools
spec:
  matchImages:
  - prefix: registry.example.com/gpupools/function-gpupools
  runtime:
    configRef:
      name: gpupools
