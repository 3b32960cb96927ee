# A public site. docs/operating.md says what goes into .env.
x-service: &service
  restart: unless-stopped
  # This driver rotates its files. Docker's default one fills the disk.
  logging:
    driver: local

x-crosshoc: &crosshoc
  <<: *service
  build: .
  env_file: .env
  environment: &environment
    CROSSHOC_SITE_URL: ${CROSSHOC_SITE_URL:?Put the site's https:// address into .env}
    CROSSHOC_LOG_FORMAT: json
    DATABASE_URL: postgres://crosshoc:${POSTGRES_PASSWORD:?Put a password of letters and digits into .env}@pgbouncer:6432/crosshoc
    REDIS_URL: redis://redis
    # Only the proxy can reach these ports.
    FORWARDED_ALLOW_IPS: "*"
  volumes:
    - site-data:/data
  depends_on:
    pgbouncer:
      condition: service_healthy
    redis:
      condition: service_healthy
  init: true
  stop_grace_period: 20s

x-server: &server
  <<: *crosshoc
  command: crosshoc serve --host 0.0.0.0 --port 8000 --workers 2 --no-tasks
  healthcheck:
    test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
    interval: 10s
    start_period: 2m

services:
  # Apart, so that a rush on the store never delays a move.
  pages: *server
  sockets:
    <<: *server
    environment:
      <<: *environment
      # The same database, through a pool of its own.
      DATABASE_URL: postgres://crosshoc:${POSTGRES_PASSWORD}@pgbouncer:6432/sockets

  worker:
    <<: *crosshoc
    command: crosshoc work --queue default

  importer:
    <<: *crosshoc
    command: crosshoc work --queue imports

  proxy:
    <<: *service
    image: caddy:2
    environment:
      CROSSHOC_SITE_URL: ${CROSSHOC_SITE_URL}
      PAGES: pages:8000
      SOCKETS: sockets:8000
      DATA: /site
    ports:
      - 80:80
      - 443:443
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - site-data:/site:ro
      - certificates:/data
    depends_on:
      pages:
        condition: service_healthy
      sockets:
        condition: service_healthy
    healthcheck:
      test: [CMD, nc, -z, 127.0.0.1, "443"]
      interval: 10s

  pgbouncer:
    <<: *service
    image: edoburu/pgbouncer:v1.26.1-p0
    # The image writes userlist.txt from these, and takes all else from our file.
    environment:
      DATABASE_URL: postgres://crosshoc:${POSTGRES_PASSWORD}@postgres/crosshoc
      AUTH_TYPE: scram-sha-256
    volumes:
      - ./pgbouncer.ini:/etc/pgbouncer/pgbouncer.ini:ro
    ulimits:
      nofile: 8192
    # SIGTERM would wait for every client to leave.
    stop_signal: SIGINT
    depends_on:
      postgres:
        condition: service_healthy
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --port=6432, --username=crosshoc]
      interval: 2s
      retries: 30

  postgres:
    <<: *service
    # PostgreSQL's own image, with pgvector. Another Debian release could sort text differently.
    image: pgvector/pgvector:pg17-trixie
    command: [postgres, -c, max_connections=200, -c, random_page_cost=1.1, -c, jit=off]
    shm_size: 256mb
    environment:
      POSTGRES_USER: crosshoc
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - postgres-data:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=crosshoc]
      interval: 2s
      retries: 30

  redis:
    <<: *service
    image: redis:7
    command: [redis-server, --save, ""]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 2s
      retries: 30

networks:
  default:
    # Without it, Docker passes every IPv6 visitor to the proxy under one IPv4 address of its own.
    enable_ipv6: true

volumes:
  site-data:
  postgres-data:
  certificates:
