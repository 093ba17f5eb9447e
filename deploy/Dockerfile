# Not tested: this image has not been built. From the project's root: docker build -f deploy/Dockerfile -t intentd .
FROM rust:1.95-bookworm AS build
COPY . /src
RUN cargo install --locked --path /src --root /usr/local

FROM debian:bookworm-slim
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates tzdata && rm -rf /var/lib/apt/lists/* \
    && install -d -o 65532 /run/intentd /var/lib/intentd
COPY --from=build /usr/local/bin/intentd /usr/local/bin/
COPY registry.yaml /etc/intentd/
USER 65532
ENV INTENTD_REGISTRY=/etc/intentd/registry.yaml INTENTD_SOCKET=/run/intentd/intentd.sock INTENTD_STATE=/var/lib/intentd
ENTRYPOINT ["intentd"]
CMD ["serve"]
