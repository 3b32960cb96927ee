# The demo on PostgreSQL and Redis with two server processes, at http://localhost:8000.
# `docker compose logs site` shows the logins. Drop --demo for an empty site.
services:
  site:
    build: .
    command: crosshoc serve --host 0.0.0.0 --workers 2 --demo
    environment:
      DATABASE_URL: postgres://crosshoc:${POSTGRES_PASSWORD:-crosshoc}@postgres/crosshoc
      REDIS_URL: redis://redis
      CROSSHOC_SITE_URL: ${CROSSHOC_SITE_URL:-http://localhost:8000}
    ports:
      - 127.0.0.1:8000:8000
    volumes:
      - site-data:/data
    depends_on:
      postgres:
        condition: service_healthy
      redis:
        condition: service_healthy
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 10s
      start_period: 30s
    init: true
    restart: unless-stopped

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: crosshoc
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-crosshoc}
    volumes:
      - postgres-data:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=crosshoc]
      interval: 2s
      retries: 30
    restart: unless-stopped

  redis:
    image: redis:7
    command: [redis-server, --save, ""]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 2s
      retries: 30
    restart: unless-stopped

volumes:
  site-data:
  postgres-data:
