# Any Debian or Ubuntu that `make run` supports: --build-arg BASE=ubuntu:24.04
ARG BASE=docker.io/library/debian:trixie-slim
FROM $BASE

WORKDIR /opt/adjudge
COPY scripts/install-packages scripts/
# NumPy is for submissions, which do not see Adjudge's own libraries.
RUN scripts/install-packages run \
    && scripts/install-packages python \
    && apt-get update -qq \
    && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends python3-numpy \
    && apt-get clean && rm -rf /var/lib/apt/lists/*

COPY . .
RUN UV_NO_CACHE=1 PIP_NO_CACHE_DIR=1 UV_PYTHON_INSTALL_DIR=/opt/python scripts/install-python \
    && rm -r .tools \
    && chmod -R a+rX . \
    && useradd --create-home adjudge \
    && install -d -o adjudge -m 700 /data /cache

USER adjudge
WORKDIR /
ENV ADJUDGE_DATA_DIR=/data LANG=C.UTF-8 PATH=/opt/adjudge/.venv/bin:/usr/local/bin:/usr/bin:/bin
CMD ["adjudge", "serve", "--host", "0.0.0.0"]
