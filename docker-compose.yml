# The site on PostgreSQL and Redis. Put the two secrets in a file named .env; see docs/running.md.
services:
  site:
    build: .
    command: [adjudge, serve, --host, 0.0.0.0, --port, "8000", --workers, "0"]
    environment:
      ADJUDGE_DATABASE_URL: postgresql://adjudge:${POSTGRES_PASSWORD:?set it in .env}@database/adjudge
      ADJUDGE_BROKER_URL: redis://broker/0
      ADJUDGE_WORKER_TOKEN: ${ADJUDGE_WORKER_TOKEN:?set it in .env}
      ADJUDGE_ADMIN_PASSWORD: ${ADJUDGE_ADMIN_PASSWORD:-}
    ports: ["127.0.0.1:8000:8000"]
    volumes: [site:/data]
    depends_on:
      database: { condition: service_healthy }
      broker: { condition: service_started }
    restart: unless-stopped

  worker:
    build: .
    command: [adjudge, worker]
    environment:
      ADJUDGE_SERVER_URL: http://site:8000
      ADJUDGE_BROKER_URL: redis://broker/0
      ADJUDGE_WORKER_TOKEN: ${ADJUDGE_WORKER_TOKEN:?set it in .env}
    depends_on: [site]
    restart: unless-stopped

  database:
    image: postgres:17
    environment:
      POSTGRES_USER: adjudge
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes: [database:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, adjudge]
      interval: 2s
      retries: 30
    restart: unless-stopped

  broker:
    image: redis:7
    restart: unless-stopped

volumes:
  site:
  database:
