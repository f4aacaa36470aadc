# `docker compose up` builds and starts facetally, and prints the address of its page.
services:
  facetally:
    build:
      context: .
      dockerfile: Containerfile
    image: facetally
    pull_policy: never
    restart: unless-stopped
    ports:
      - 127.0.0.1:8080:8080 # Write 8080:8080 to reach the page from other machines.
    volumes:
      - data:/data
      # - /path/to/videos:/videos:ro
    # command: [/videos] # The folders to search.
    # devices: [/dev/video0] # A webcam.
    environment:
      TZ: ${TZ:-UTC}
      FACETALLY_TOKEN: ${FACETALLY_TOKEN:-}
    cap_drop: [ALL]
    security_opt: [no-new-privileges:true]
    stop_grace_period: 30s

volumes:
  data:
