FROM python:3.12-slim

COPY . /source
RUN pip install --no-cache-dir --root-user-action=ignore '/source[server,documents]' \
    && useradd --create-home memdb \
    && install --directory --owner memdb /home/memdb/.cache

USER memdb
EXPOSE 8420
ENTRYPOINT ["memdb"]
CMD ["serve", "--host", "0.0.0.0"]
