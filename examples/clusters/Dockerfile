# From the repository's root:
#   docker build -f examples/clusters/Dockerfile -t vlanbench:local .
FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -ldflags='-s -w' -o /bench ./cmd/bench

# The jobs need a shell, to work out their shard.
FROM alpine:3.22
COPY --from=build /bench /usr/local/bin/bench
USER 65532:65532
WORKDIR /work
CMD ["bench", "--help"]
