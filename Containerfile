# The page and the cameras in a container; docs/install.md says how to run it.
ARG BASE=debian:12-slim

FROM ${BASE} AS build
COPY . /source
RUN /source/tools/package deb

FROM ${BASE}
RUN --mount=from=build,source=/source/build/package,target=/package \
    apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
       /package/*.deb fonts-noto-cjk tzdata \
    && rm -rf /var/lib/apt/lists/* /var/cache/apt/* \
    && useradd --uid 1000 --groups video --home-dir /data --no-create-home facetally \
    && install -d -o facetally -g facetally -m 700 /data
COPY tools/packaging/start-container /usr/local/bin/
USER 1000
ENV XDG_DATA_HOME=/data XDG_CACHE_HOME=/data/cache LANG=C.UTF-8
WORKDIR /data
VOLUME /data
EXPOSE 8080
HEALTHCHECK --start-period=2m CMD ["python3", "-I", "-c", \
    "import http.client as c; h = c.HTTPConnection('127.0.0.1', 8080); h.request('GET', '/healthz'); assert h.getresponse().status == 200"]
ENTRYPOINT ["start-container"]
