# Everything runs in .venv, which is made when first needed.
PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
PIP := "$(BIN)/python" -m pip --disable-pip-version-check
export PATH := $(BIN):$(PATH)

C_FILES = $(shell find templates tests $(wildcard benchmarks examples) -regex '.*\.\(c\|h\|cpp\|cu\|cuh\)')

ISAS ?= baseline,native
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
# With the founding ops, these reach most CUDA schedules. `make test-cuda` takes every op.
ALSO_EMULATED := onnx_(softmax|transpose|mat_mul|cum_sum)

.PHONY: generate check build test lint bench clean

generate: .venv/.has-generator
	"$(BIN)/opsmith" generate

check: .venv/.has-generator
	"$(BIN)/opsmith" generate --check

# For this machine's CPU; `CUDA=ON` adds the CUDA kernels. Only what changed is compiled again.
build: generate .venv/.has-test
	$(PIP) install --quiet --no-build-isolation --no-deps \
		--config-settings="build-dir=$(CURDIR)/build/{wheel_tag}" \
		--config-settings="cmake.define.OPS_ISAS=$(ISAS)" \
		--config-settings="cmake.define.OPS_CUDA=$(or $(CUDA),OFF)" ./generated

# `make test OP=my_op` builds and tests that op alone. Otherwise each worker takes whole files,
# whose tests share builds, and the slow files of tests/ go first.
ifdef OP
test: .venv/.has-test
	"$(BIN)/opsmith" test "$(OP)" $(ARGS)
else ifdef ARGS
test: build
	"$(BIN)/python" -m pytest $(ARGS)
else
test: build
	"$(BIN)/python" -m pytest --numprocesses=$(JOBS) --dist=loadfile --no-loadscope-reorder
	$(MAKE) --assume-old=build test-emulated OPS='^($(FOUNDING)|$(ALSO_EMULATED))$$'
endif

include tests/cuda.mk

lint: .venv/.has-test .venv/.has-lint
	"$(BIN)/ruff" check .
	"$(BIN)/black" --quiet --check --diff .
	@"$(BIN)/clang-format" --dry-run --Werror $(C_FILES)
	"$(BIN)/mypy"

bench: build .venv/.has-bench
	"$(BIN)/python" -m benchmarks $(ARGS)

clean:
	rm -rf build .opsmith-cache

.venv/.has-generator: pyproject.toml
	test -x "$(BIN)/python" || $(PYTHON) -m venv .venv
	$(PIP) install --quiet "pip>=23.1"
	$(PIP) install --quiet --editable .
	touch $@

# One of pyproject.toml's extras.
.venv/.has-%: .venv/.has-generator
	$(PIP) install --quiet --editable ".[$*]"
	touch $@

include tests/trust.mk
