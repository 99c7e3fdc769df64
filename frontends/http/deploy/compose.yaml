# Two replicas behind nginx, on port 8080 of this machine only. Add TLS to nginx.conf before opening it further.
#   docker compose up -d
#   docker compose exec axiom-1 axiom admin create alice
x-replica: &replica
  build: { context: ../../.., dockerfile: frontends/http/deploy/Dockerfile }
  env_file: axiom.env
  volumes: [clients:/data]
  read_only: true
  cap_drop: [ALL]
  mem_limit: 1300m
  stop_grace_period: 60s
  restart: unless-stopped

services:
  axiom-1: *replica
  axiom-2: *replica
  nginx:
    image: nginx:stable
    volumes: [./nginx.conf:/etc/nginx/conf.d/default.conf:ro]
    ports: [127.0.0.1:8080:8080]
    depends_on: [axiom-1, axiom-2]
    restart: unless-stopped

networks:
  default:
    ipam:
      config: [{ subnet: 172.29.0.0/24 }]

volumes:
  clients:
