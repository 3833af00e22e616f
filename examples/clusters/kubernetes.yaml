# A sweep in four shards, as an Indexed Job. Push the image where your cluster can pull it, then:
#   kubectl create configmap vlanbench --from-file=bench.yaml
#   kubectl apply -f kubernetes.yaml
# The volume is only there to keep results and to let a restarted shard resume.
# Each shard writes its own folder.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: vlanbench
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests:
      storage: 2Gi
---
apiVersion: batch/v1
kind: Job
metadata:
  name: vlanbench
spec:
  completionMode: Indexed
  completions: 4 # keep equal to SHARDS
  parallelism: 4
  backoffLimitPerIndex: 5
  podReplacementPolicy: Failed # the old pod holds the folder's lock until it has ended
  podFailurePolicy:
    rules:
      - action: Ignore
        onPodConditions:
          - {type: DisruptionTarget, status: "True"}
      - action: FailJob # bad settings: another try would not help
        onExitCodes: {containerName: bench, operator: In, values: [2]}
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 65532
      containers:
        - name: bench
          image: vlanbench:local
          command:
            - sh
            - -c
            - |
              shard=$((JOB_COMPLETION_INDEX + 1))
              exec bench run -c /config/bench.yaml --shard "$shard/$SHARDS" --out "/work/shard-$shard" --resume
          env:
            - {name: SHARDS, value: "4"}
          envFrom: # OPENAI_API_KEY or ANTHROPIC_API_KEY, if the model needs one
            - secretRef: {name: vlanbench, optional: true}
          resources:
            requests: {cpu: 250m, memory: 128Mi}
            limits: {memory: 512Mi}
          volumeMounts:
            - {name: config, mountPath: /config, readOnly: true}
            - {name: results, mountPath: /work}
      volumes:
        - name: config
          configMap: {name: vlanbench}
        - name: results
          persistentVolumeClaim: {claimName: vlanbench}
