# Two instances with their servers and a converter, reachable from this machine only:
#   docker compose up --build
# With Prometheus and Grafana:
#   docker compose --profile monitoring up --build
# Passwords and settings come from the environment, or from a file named .env.

name: splitter

x-instance: &instance
  build: { context: ., target: service }
  init: true
  restart: unless-stopped
  stop_grace_period: 45s # longer than SPLITTER_DRAIN_S
  depends_on:
    postgres: { condition: service_healthy }
    rabbitmq: { condition: service_healthy }

x-settings: &settings
  SPLITTER_DATABASE_URL: postgresql://splitter:${POSTGRES_PASSWORD:-splitter}@postgres:5432/splitter
  SPLITTER_AMQP_URL: amqp://splitter:${RABBITMQ_PASSWORD:-splitter}@rabbitmq:5672/%2F
  SPLITTER_CONVERTER_URL: http://ocr:8090/convert
  SPLITTER_DRAIN_S: 30
  # These are passed on only if they are set.
  SPLITTER_ADMIN_TOKEN:
  SPLITTER_ALLOWED_SOURCES:
  SPLITTER_CAPACITY:
  AWS_ACCESS_KEY_ID:
  AWS_SECRET_ACCESS_KEY:
  AWS_REGION:
  AWS_ENDPOINT_URL:

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: splitter
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-splitter}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, because the temporary server of a first start answers on the socket.
      test: ["CMD", "pg_isready", "--host=127.0.0.1", "--username=splitter"]
      interval: 5s
      start_period: 60s

  rabbitmq:
    image: rabbitmq:4.2
    hostname: rabbitmq # its data is filed under the host's name
    restart: unless-stopped
    environment:
      RABBITMQ_DEFAULT_USER: splitter
      RABBITMQ_DEFAULT_PASS: ${RABBITMQ_PASSWORD:-splitter}
    ports: ["127.0.0.1:5672:5672"]
    volumes: ["rabbitmq:/var/lib/rabbitmq"]
    healthcheck:
      # Not rabbitmq-diagnostics: run as root on a first start, it can make a cookie that the server cannot read.
      test: ["CMD", "bash", "-c", ": </dev/tcp/127.0.0.1/5672"]
      interval: 5s
      start_period: 60s

  splitter-1:
    <<: *instance
    environment:
      <<: *settings
      SPLITTER_PUBLIC_URL: http://splitter-1:8080
    ports: ["127.0.0.1:8080:8080"]

  splitter-2:
    <<: *instance
    environment:
      <<: *settings
      SPLITTER_PUBLIC_URL: http://splitter-2:8080
    ports: ["127.0.0.1:8081:8080"]

  ocr:
    build: { context: ., target: ocr }
    init: true
    restart: unless-stopped
    stop_grace_period: 30s # it works on for up to 25
    command: >-
      splitter ocr --host 0.0.0.0 --port 8090
      --service http://splitter-1:8080 --service http://splitter-2:8080

  prometheus:
    profiles: [monitoring]
    image: prom/prometheus:v3.5.0
    restart: unless-stopped
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - ./docs/monitoring/prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ./docs/monitoring/alerts.yml:/etc/prometheus/alerts.yml:ro
      - prometheus:/prometheus

  grafana:
    profiles: [monitoring]
    image: grafana/grafana:12.1.0
    restart: unless-stopped
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:-splitter}
    ports: ["127.0.0.1:3000:3000"]
    volumes:
      - ./docs/monitoring/grafana/datasource.yml:/etc/grafana/provisioning/datasources/splitter.yml:ro
      - ./docs/monitoring/grafana/provider.yml:/etc/grafana/provisioning/dashboards/splitter.yml:ro
      - ./docs/monitoring/grafana/dashboard.json:/etc/grafana/dashboards/splitter.json:ro
      - grafana:/var/lib/grafana
    depends_on: [prometheus]

volumes:
  postgres:
  rabbitmq:
  prometheus:
  grafana:
