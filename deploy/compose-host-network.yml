# Puts the server and the nodes on the machine's own network, where the set-up can search for LEDs.
#   docker compose -f docker-compose.yml -f deploy/compose-host-network.yml up

x-node: &node
  network_mode: host
  extra_hosts: ["server:127.0.0.1"]

services:
  server:
    network_mode: host
    ports: !reset []
  node: *node
  pi-node: *node
