FROM docker.io/library/rust:1-slim-bookworm AS build
WORKDIR /src
COPY . .
RUN cargo build --release --locked && strip target/release/tilehall

FROM docker.io/library/debian:bookworm-slim
COPY --from=build /src/target/release/tilehall /usr/local/bin/tilehall
RUN install -d -o 10001 -g 10001 -m 700 /data
USER 10001:10001
ENV TILEHALL_DATA=/data
VOLUME /data
EXPOSE 4321 4380
HEALTHCHECK --interval=30s --timeout=5s CMD ["tilehall", "admin", "status"]
ENTRYPOINT ["tilehall"]
