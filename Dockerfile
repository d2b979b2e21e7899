# The AI is compiled into the image, for a processor that every host of its kind can stand in for.
FROM python:3.11-slim AS base-amd64
ENV NUMBA_CPU_NAME=x86-64-v2
FROM python:3.11-slim AS base-arm64
ENV NUMBA_CPU_NAME=generic

FROM base-${TARGETARCH}
ENV NUMBA_CPU_FEATURES="" DATABASE_URL=sqlite:////data/wallgo.db PYTHONUNBUFFERED=1
RUN useradd --create-home --uid 1000 wallgo && install --directory --owner wallgo /app /data
WORKDIR /app
COPY --chown=wallgo . .
RUN pip install --no-cache-dir --requirement requirements.txt
USER wallgo
RUN wallgo doctor ai
CMD ["wallgo", "run"]
