# Needs only Go and make, unless a target's comment says otherwise.

.PHONY: build run test lint generate catalog conformance conformance-ci kops-check bench picture snapshot clean

build:
	go build -o kubewiz .

run: build
	./kubewiz

test:
	go test ./...

# Needs golangci-lint.
lint:
	go vet -tags conformance,realkops ./...
	golangci-lint run ./...

clean:
	rm -rf kubewiz dist
