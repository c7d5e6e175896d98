# docker compose up -d
# export MEMDB_URL=postgresql://postgres:memdb@127.0.0.1:5432/memdb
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
    image: python:3.12-slim
    environment:
      MEMDB_URL: postgresql://postgres@postgres/memdb
      PGPASSWORD: ${MEMDB_PASSWORD:-memdb}
    volumes:
      - .:/source:ro
    command: sh -c "pip install --quiet --root-user-action=ignore /source && memdb migrate"
    depends_on:
      postgres:
        condition: service_healthy

volumes:
  data:
