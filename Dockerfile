FROM docker.io/library/rust:1-slim-bookworm AS build
WORKDIR /src
COPY . .
RUN cargo build --release --locked && strip target/release/tilehall

FROM docker.io/library/debian:bookworm-slim
COPY --from=build /src/target/release/tilehall /usr/local/bin/tilehall
# The roots are for reaching the certificate authority, and the capability for ports 443, 80 and 22.
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates libcap2-bin \
    && rm -rf /var/lib/apt/lists/* \
    && setcap cap_net_bind_service=+ep /usr/local/bin/tilehall
RUN install -d -o 10001 -g 10001 -m 700 /data
USER 10001:10001
ENV TILEHALL_DATA=/data
VOLUME /data
EXPOSE 4321 4380 443 80 22
HEALTHCHECK --interval=30s --timeout=5s CMD ["tilehall", "admin", "status"]
ENTRYPOINT ["tilehall"]
