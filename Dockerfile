FROM python:3.11-slim-bookworm AS build
RUN apt-get update && apt-get install -y --no-install-recommends gcc libc6-dev
COPY . /src
# Without lgpio, gpiozero cannot watch pins from Linux 6.6 on. It has wheels for this Python.
RUN python -m venv /opt/wallcade \
    && /opt/wallcade/bin/pip install --no-cache-dir -c /src/constraints.txt "/src[gpio,mqtt,pads,redis,ws281x]" \
        lgpio==0.2.2.0

FROM python:3.11-slim-bookworm
# miniaudio loads ALSA when it opens a sound device.
RUN apt-get update && apt-get install -y --no-install-recommends libasound2 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home --uid 1000 wallcade \
    && install -d -o wallcade /data
COPY --from=build /opt/wallcade /opt/wallcade
ENV PATH=/opt/wallcade/bin:$PATH
USER wallcade
EXPOSE 8080
CMD ["wallcade", "serve", "--data-dir", "/data"]
