FROM python:3.13-slim AS build
RUN pip install --no-cache-dir 'uv>=0.13,<0.14'
WORKDIR /source
COPY . .
ENV UV_PROJECT_ENVIRONMENT=/opt/crosshoc
# uv leaves a lock file that anybody may write to.
RUN uv sync --frozen --no-dev --extra meaning --no-editable --no-python-downloads --compile-bytecode \
    && rm -f /opt/crosshoc/.lock

FROM python:3.13-slim
RUN useradd --create-home crosshoc && install -d -o crosshoc /data
COPY --from=build /opt/crosshoc /opt/crosshoc
ENV PATH=/opt/crosshoc/bin:$PATH CROSSHOC_DATA_DIR=/data PYTHONUNBUFFERED=1
USER crosshoc
# So that a command such as `crosshoc backup site.zip` can write its file.
WORKDIR /home/crosshoc
EXPOSE 8000
CMD ["crosshoc", "serve", "--host", "0.0.0.0"]
