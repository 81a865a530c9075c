# graphcc's build container. See docs/internals/building.md.
ARG BASE=tensorflow/build:latest-python3.11
FROM ${BASE}
COPY --from=mambaorg/micromamba:2.9.0 /bin/micromamba /usr/local/bin/micromamba
WORKDIR /graphcc
