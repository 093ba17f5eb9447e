# Tested: the registry below, and reloading from a ConfigMap's swapped symlinks. Not applied to a cluster.
apiVersion: v1
kind: ConfigMap
metadata: {name: intentd}
data:
  registry.yaml: |
    tools:
      - name: timer.start
        params: {length: {type: duration, required: true}}
        templates: ['set a timer for {length}']
---
apiVersion: v1
kind: Pod
metadata: {name: assistant}
spec:
  securityContext: {fsGroup: 65532}
  initContainers:
    - name: intentd
      image: intentd
      restartPolicy: Always # which makes it a sidecar
      args: [serve, --socket-mode, '660']
      startupProbe: {exec: {command: [intentd, stats]}, periodSeconds: 1, failureThreshold: 60}
      volumeMounts:
        - {name: socket, mountPath: /run/intentd}
        - {name: state, mountPath: /var/lib/intentd}
        # The whole folder: a subPath mount is never updated.
        - {name: registry, mountPath: /etc/intentd}
  containers:
    - name: assistant
      image: your-assistant
      volumeMounts: [{name: socket, mountPath: /run/intentd}]
  volumes:
    - {name: socket, emptyDir: {}}
    - {name: state, emptyDir: {}}
    - {name: registry, configMap: {name: intentd}}
