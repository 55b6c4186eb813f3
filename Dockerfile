# The service:
#   docker build -t splitter .
# With Tesseract, for `splitter ocr`:
#   docker build -t splitter-ocr --target ocr .

FROM python:3.11-slim-bookworm AS base
ENV PATH=/opt/splitter/bin:$PATH \
    TIKTOKEN_CACHE_DIR=/opt/splitter/vocabularies

FROM base AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/splitter \
    && /opt/splitter/bin/pip install --no-cache-dir --constraint constraints.txt '.[all]'
# tiktoken would otherwise download these when the first job needs them.
RUN python -c "import tiktoken; tiktoken.get_encoding('cl100k_base'); tiktoken.get_encoding('o200k_base')"

FROM base AS runtime
RUN useradd --uid 10001 --create-home splitter
COPY --from=build /opt/splitter /opt/splitter
WORKDIR /home/splitter
COPY scripts/requeue_waiting.py scripts/

FROM runtime AS ocr
RUN apt-get update \
    && apt-get install --yes --no-install-recommends tesseract-ocr tesseract-ocr-eng tesseract-ocr-chi-sim \
    && rm -rf /var/lib/apt/lists/*
USER 10001
EXPOSE 8090
HEALTHCHECK --interval=10s --timeout=5s \
    CMD ["python", "-c", "import http.client; c = http.client.HTTPConnection('127.0.0.1', 8090, timeout=4); c.request('GET', '/healthz'); exit(c.getresponse().status != 200)"]
CMD ["splitter", "ocr", "--host", "0.0.0.0"]

FROM runtime AS service
RUN apt-get update \
    && apt-get install --yes --no-install-recommends \
        libreoffice-writer-nogui libreoffice-calc-nogui libreoffice-impress-nogui \
    && rm -rf /var/lib/apt/lists/*
ENV SPLITTER_HTTP_HOST=0.0.0.0 \
    SPLITTER_HTTP_PORT=8080
USER 10001
EXPOSE 8080
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s \
    CMD ["python", "-c", "import http.client, os; c = http.client.HTTPConnection('127.0.0.1', int(os.environ['SPLITTER_HTTP_PORT']), timeout=4); c.request('GET', '/readyz'); exit(c.getresponse().status != 200)"]
CMD ["splitter", "serve"]
