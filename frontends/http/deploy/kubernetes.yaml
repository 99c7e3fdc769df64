# First push the image, and store the client file. The pods see a change of the secret without a restart.
#   axiom admin --file clients.json create alice
#   kubectl create secret generic axiom-clients --from-file=clients.json
apiVersion: apps/v1
kind: Deployment
metadata:
  name: axiom
spec:
  selector:
    matchLabels: { app: axiom }
  template:
    metadata:
      labels: { app: axiom }
      annotations: { prometheus.io/scrape: "true", prometheus.io/port: "3000" }
    spec:
      automountServiceAccountToken: false
      # Kubernetes would otherwise set AXIOM_PORT to the address of the Service named axiom.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 70
      containers:
        - name: axiom
          image: axiom:0.1.0
          env:
            - { name: AXIOM_CLIENTS_FILE, value: /clients/clients.json }
            - { name: AXIOM_WORKERS, value: "2" }
          ports:
            - { name: http, containerPort: 3000 }
          readinessProbe:
            httpGet: { path: /readyz, port: http }
          livenessProbe:
            httpGet: { path: /healthz, port: http }
          lifecycle:
            # The Service needs a moment to stop sending requests here.
            preStop:
              exec: { command: [sleep, "5"] }
          resources:
            requests: { cpu: 500m, memory: 128Mi }
            limits: { memory: 1300Mi }
          securityContext:
            runAsNonRoot: true
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: clients, mountPath: /clients, readOnly: true }
      volumes:
        - name: clients
          secret: { secretName: axiom-clients }
---
apiVersion: v1
kind: Service
metadata:
  name: axiom
spec:
  selector: { app: axiom }
  ports:
    - { name: http, port: 80, targetPort: http }
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: axiom
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: axiom }
  minReplicas: 2
  maxReplicas: 10
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: { type: Utilization, averageUtilization: 70 }
