# docker build -t leadline .
# docker run -p 7860:7860 -v leadline:/data leadline
FROM python:3.11-bookworm AS build
WORKDIR /app
COPY . .
# Should llama.cpp have to be compiled, it must also run on other processors than the builder's.
RUN CMAKE_ARGS="-DGGML_NATIVE=OFF" scripts/setup

FROM python:3.11-slim-bookworm
RUN apt-get update \
    && apt-get install -y --no-install-recommends \
        libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0 libgomp1 fonts-noto-core fonts-noto-cjk \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 1000 --create-home leadline \
    && install -d -o leadline /data
COPY --from=build /app /app
USER leadline
ENV LEADLINE_HOME=/data/home LEADLINE_CACHE=/data/models PATH=/app/.venv/bin:$PATH
VOLUME /data
EXPOSE 7860
CMD ["leadline", "serve", "--hosted", "--host", "0.0.0.0"]
