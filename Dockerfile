# `make eap-docker`: the scripts of `make eap` stage the files, and Axis's SDK validates and packs them.
ARG SDK_VERSION=12.11.0
ARG SDK_UBUNTU=24.04

FROM debian:12 AS stage
WORKDIR /src
COPY acap/build-packages.txt acap/
# apt's lists are kept: the scripts take the mirror from them.
RUN apt-get update && xargs apt-get install --yes --no-install-recommends <acap/build-packages.txt
COPY . .
ARG EDGEMCP_VENDOR
ARG EDGEMCP_VENDOR_ID
RUN --mount=type=cache,target=/root/.cache make stage

FROM axisecp/acap-native-sdk:${SDK_VERSION}-aarch64-ubuntu${SDK_UBUNTU} AS pack
WORKDIR /opt/app
COPY --from=stage /src/build/stage .
ARG SOURCE_DATE_EPOCH
RUN . /opt/axis/acapsdk/environment-setup* && acap-build --build no-build -a python -a licenses -a sbom.cdx.json .

FROM scratch
COPY --from=pack /opt/app/*.eap /
