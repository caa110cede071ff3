# The bot and its own search server. The profile "workers" adds PostgreSQL and three workers. None publishes a port.
name: spadework

services:
  spadework: &bot
    build:
      context: ..
      dockerfile: deploy/Dockerfile
      args:
        BROWSER: ${SPADEWORK_BROWSER:-true}
    env_file: ../.env
    environment:
      SPADEWORK_HOME: /data
      SPADEWORK_SEARXNG_URL: http://searxng:8080
    volumes:
      - data:/data
    depends_on:
      searxng:
        condition: service_started
      postgres:
        condition: service_healthy
        required: false
    init: true
    restart: unless-stopped
    stop_grace_period: 30s
    cap_drop:
      - ALL
    security_opt:
      - no-new-privileges:true
      - seccomp=./seccomp.json # lets Chromium start its own sandbox

  worker:
    <<: *bot
    profiles: [workers]
    command: worker
    deploy:
      replicas: 3

  postgres:
    image: postgres:15
    profiles: [workers]
    environment:
      POSTGRES_USER: spadework
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=spadework]
      interval: 5s
      retries: 12
    restart: unless-stopped

  searxng:
    image: searxng/searxng:latest # not pinned: its scrapers go stale as search engines change
    volumes:
      - ./searxng.yml:/etc/searxng/settings.yml:ro
    restart: unless-stopped

volumes:
  data:
  postgres:
