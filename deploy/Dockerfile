# Build from the repository's root: docker build -f deploy/Dockerfile -t spadework .
# To leave the browser out, add: --build-arg BROWSER=false
ARG BROWSER=true

FROM python:3.11-slim AS build
ARG BROWSER
WORKDIR /src
COPY . .
RUN python -m venv /opt/spadework \
    && /opt/spadework/bin/pip install --no-cache-dir -c deploy/constraints.txt ".$([ "$BROWSER" = false ] || echo '[browser]')"

FROM python:3.11-slim
ARG BROWSER
# The pictures of flows need a font.
RUN apt-get update && apt-get install -y --no-install-recommends fontconfig-config fonts-dejavu-core \
        $([ "$BROWSER" = false ] || echo chromium) \
    && rm -rf /var/lib/apt/lists/*
# A new volume takes its owner and mode from this folder.
RUN useradd --uid 10001 --user-group --no-create-home --home-dir /data spadework \
    && install -d -o spadework -g spadework -m 0700 /data
COPY --from=build /opt/spadework /opt/spadework
ENV PATH=/opt/spadework/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    SPADEWORK_BROWSER=$BROWSER \
    SPADEWORK_HOME=/data
USER 10001:10001
WORKDIR /data
VOLUME /data
ENTRYPOINT ["spadework"]
CMD ["serve"]
