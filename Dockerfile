FROM python:3.12-slim-bookworm

RUN apt-get update \
    && apt-get install -y --no-install-recommends gcc g++ libc6-dev default-jdk-headless \
    && rm -rf /var/lib/apt/lists/*

COPY . /tmp/adjudge
RUN pip install --no-cache-dir --constraint /tmp/adjudge/constraints.txt /tmp/adjudge \
    && rm -r /tmp/adjudge \
    && useradd --create-home adjudge \
    && install -d -o adjudge -m 700 /data /cache

USER adjudge
ENV ADJUDGE_DATA_DIR=/data
CMD ["adjudge", "serve", "--host", "0.0.0.0"]
