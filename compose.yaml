# docker compose up -d
# docker compose exec server memdb token create --all-scopes --level erase
x-memdb: &memdb
  build: .
  environment:
    MEMDB_URL: postgresql://postgres@postgres/memdb
    PGPASSWORD: ${MEMDB_PASSWORD:-memdb}

services:
  postgres:
    image: pgvector/pgvector:0.8.7-pg18
    environment:
      POSTGRES_DB: memdb
      POSTGRES_PASSWORD: ${MEMDB_PASSWORD:-memdb}
      POSTGRES_INITDB_ARGS: --encoding=UTF8 --locale=C.UTF-8
    command: postgres -c shared_buffers=256MB -c maintenance_work_mem=512MB
    # A parallel HNSW build takes maintenance_work_mem from shared memory.
    shm_size: 1gb
    ports:
      - 127.0.0.1:${MEMDB_PORT:-5432}:5432
    volumes:
      - data:/var/lib/postgresql
    healthcheck:
      # Over TCP, because the image's first-run server answers on its socket before it is ready.
      test: pg_isready --host 127.0.0.1 --username postgres --dbname memdb
      interval: 2s
      timeout: 3s
      retries: 30
    restart: unless-stopped

  migrate:
    <<: *memdb
    command: migrate
    depends_on:
      postgres:
        condition: service_healthy

  server:
    <<: *memdb
    ports:
      - 127.0.0.1:${MEMDB_HTTP_PORT:-8420}:8420
    volumes:
      - models:/home/memdb/.cache
    depends_on:
      migrate:
        condition: service_completed_successfully
    healthcheck:
      test: python -c "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8420/healthz')"
      interval: 10s
      timeout: 8s
      # The first start downloads the model.
      start_period: 10m
    # Longer than a request may take.
    stop_grace_period: 70s
    restart: unless-stopped

volumes:
  data:
  models:
