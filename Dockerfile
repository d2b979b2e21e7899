FROM python:3.11-slim
ENV DATABASE_URL=sqlite:////data/wallgo.db PYTHONUNBUFFERED=1
RUN useradd --create-home --uid 1000 wallgo && install --directory --owner wallgo /app /data
WORKDIR /app
COPY --chown=wallgo . .
RUN pip install --no-cache-dir --requirement requirements.txt
USER wallgo
RUN wallgo doctor ai --portable
CMD ["wallgo", "run"]
