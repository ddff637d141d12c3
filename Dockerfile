# Any glibc image with Python 3.11 or later and its venv module.
ARG BASE=docker.io/library/python:3.13-slim-trixie

FROM ${BASE} AS build
# pip gets an environment of its own, so that the image does not carry it.
RUN python3 -m venv /opt/pip && python3 -m venv --without-pip /opt/gpupools
ENV PATH=/opt/pip/bin:$PATH PIP_PYTHON=/opt/gpupools/bin/python3 PIP_NO_CACHE_DIR=1
WORKDIR /src

# With --no-deps nothing unpinned gets in, and `pip check` fails if the list lacks anything.
COPY constraints.txt ./
RUN pip install --no-deps --no-compile --only-binary :all: --requirement constraints.txt
COPY pyproject.toml README.md LICENSE ./
COPY function function
RUN pip install --no-deps --no-compile . && pip check

# A read-only container cannot cache bytecode. Unchecked, it stays valid whatever the file times.
RUN python3 -m compileall -q -j 0 --invalidation-mode unchecked-hash /opt/gpupools/lib

FROM ${BASE}
COPY --from=build /opt/gpupools /opt/gpupools
ENV PATH=/opt/gpupools/bin:$PATH
# Python's official images ship the standard library uncompiled. This compiles the part we import.
RUN gpupools serve --help >/dev/null
USER 2000:2000
EXPOSE 9443 8080
ENTRYPOINT ["gpupools", "serve"]
