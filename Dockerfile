FROM python:3.11-slim
COPY . /source
RUN pip install --no-cache-dir /source
ENV HOME=/tmp
ENTRYPOINT ["stormchain"]
