# By default: the server, and a node that draws in its terminal. See docs/owners/docker.md.
#   PUBLIC_URL=http://192.168.1.20:8080 docker compose up
name: wallcade

x-wallcade: &wallcade
  build: .
  restart: unless-stopped
  init: true
  ulimits: { nofile: 16384 }
  logging: { driver: local } # which rotates

x-healthz: &healthz
  test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8080/healthz')"]
  interval: 10s
  timeout: 5s
  start_period: 20s

services:
  server:
    <<: *wallcade
    command:
      - wallcade
      - serve
      - --data-dir=/data
      - --public-url=${PUBLIC_URL:-http://localhost:8080}
      - --size=${SIZE:-32x32}
    ports: ["${LISTEN_ON:-}:8080:8080", "${LISTEN_ON:-}:8443:8443"]
    environment:
      WALLCADE_REDIS: ${REDIS_URL:-}
      # The machine's zone is mounted under another name. /etc/localtime is a link in the image,
      # so a mount there would replace UTC's own file.
      TZ: "${TZ:-:/etc/host-localtime}"
    volumes: ["data:/data", "/etc/localtime:/etc/host-localtime:ro"]
    healthcheck: *healthz

  node:
    <<: *wallcade
    command: [wallcade-node, run, --server=http://server:8080, --data-dir=/data]
    volumes: ["data:/data:ro"] # where it finds its key
    tty: true
    depends_on: [server]

  pi-node:
    <<: *wallcade
    profiles: [pi]
    command:
      - wallcade-node
      - run
      - --name=pi # or it would take the host name, which is new for each container
      - --server=http://server:8080
      - --data-dir=/data
      - --config=/config/node.toml
    # PWM strips are driven through /dev/mem, and pads come and go under /dev/input.
    user: root
    privileged: true
    volumes: ["data:/data:ro", "${CONFIG_DIR:-./config}:/config:ro", "/dev:/dev"]
    depends_on: [server]

  redis:
    profiles: [crowd]
    image: redis:7-alpine
    command: [redis-server, --save, "", --appendonly, "no"]
    user: redis
    restart: unless-stopped
    healthcheck: { test: [CMD, redis-cli, ping], interval: 10s }

  relay:
    <<: *wallcade
    profiles: [crowd]
    command: [wallcade, relay, --redis=redis://redis:6379]
    scale: ${RELAYS:-2}
    healthcheck: *healthz
    depends_on: [redis]

  proxy:
    profiles: [crowd]
    image: nginxinc/nginx-unprivileged:stable-alpine
    ports: ["8081:8081"]
    volumes: ["./deploy/relay-proxy.conf:/etc/nginx/nginx.conf:ro"]
    ulimits: { nofile: 65536 }
    restart: unless-stopped
    healthcheck: { test: [CMD, wget, -qO-, "http://127.0.0.1:8081/healthz"], interval: 10s }
    depends_on:
      relay: { condition: service_healthy, restart: true }

  caddy: &caddy
    profiles: [hosted]
    image: caddy:2-alpine
    environment: { PUBLIC_URL: "${PUBLIC_URL:-}" }
    ports: ["80:80", "443:443", "443:443/udp"]
    volumes: ["./deploy/Caddyfile:/etc/caddy/Caddyfile:ro", "certificates:/data"]
    ulimits: { nofile: 65536 }
    restart: unless-stopped
    logging: { driver: local }
    depends_on: [server]

  # The rented host of a wall that stays at its venue. See docs/owners/hosted.md.
  public-redis:
    profiles: [relays]
    image: redis:7-alpine
    # Redis reads its config from standard input, because any user can read a command line.
    command:
      - sh
      - -ec
      - |
        : "$${REDIS_PASSWORD:?is not set}"
        exec redis-server - <<END
        save ""
        port 6379
        tls-port 6380
        tls-auth-clients no
        tls-cert-file /tls/redis.crt
        tls-key-file /tls/redis.key
        user default on ">$$REDIS_PASSWORD" "&wallcade:*" -@all +@pubsub +@connection
        END
    environment: { REDIS_PASSWORD: "${REDIS_PASSWORD:-}" }
    user: redis
    ports: ["6380:6380"] # only the port with TLS
    volumes: ["./redis-tls/redis.crt:/tls/redis.crt:ro", "./redis-tls/redis.key:/tls/redis.key:ro"]
    restart: unless-stopped
    logging: { driver: local }

  public-relay:
    <<: *wallcade
    profiles: [relays]
    command: [wallcade, relay]
    environment: { WALLCADE_REDIS: "redis://:${REDIS_PASSWORD:-}@public-redis:6379" }
    scale: ${RELAYS:-2}
    healthcheck: *healthz
    depends_on: [public-redis]

  public-caddy:
    <<: *caddy
    profiles: [relays]
    volumes: ["./deploy/relays.Caddyfile:/etc/caddy/Caddyfile:ro", "certificates:/data"]
    depends_on: [public-relay]

volumes:
  data:
  certificates:
