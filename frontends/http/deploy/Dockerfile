# From the repository's root: docker build -f frontends/http/deploy/Dockerfile -t axiom .
FROM rust:1.95-bookworm AS build
RUN apt-get update && apt-get install -y --no-install-recommends m4
WORKDIR /source
COPY . .
# The first build runs the tests of GMP and MPFR, and the second links the libraries that passed them.
RUN cargo build --release --locked --package axiom-core --no-default-features \
 && cargo build --release --locked --package axiom-cli

FROM debian:bookworm-slim
COPY --from=build /source/target/release/axiom /usr/local/bin/
COPY LICENSE-APACHE LICENSE-MIT THIRD-PARTY-NOTICES.md /usr/share/doc/axiom/
RUN useradd --uid 10001 axiom && install -d -o axiom /data
USER 10001
ENV AXIOM_HOST=0.0.0.0 AXIOM_PORT=3000 AXIOM_LOG_FORMAT=json
EXPOSE 3000
ENTRYPOINT ["axiom"]
CMD ["serve"]
