# Everything runs in .venv, which is made when first needed.
PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
PIP := "$(BIN)/python" -m pip --disable-pip-version-check
export PATH := $(BIN):$(PATH)

C_FILES = $(shell find templates tests $(wildcard benchmarks examples) -regex '.*\.\(c\|h\|cpp\|cu\|cuh\)')

NVCC ?= $(shell command -v nvcc)
ISAS ?= baseline,native
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
ORDER ?= alternate
KERNEL_TESTS := generated/tests tests/test_known_answers.py tests/test_faults.py -k "test_kernel or test_example"
ifdef ASAN
EMULATOR := build/emulator-asan
UNDER_ASAN = LD_PRELOAD="$$($(CXX) -print-file-name=libasan.so) $$($(CXX) -print-file-name=libstdc++.so)" \
	ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1
else
EMULATOR := build/emulator
endif

.PHONY: generate check build test test-cuda gpu-test lint bench clean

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
else
test: build
	"$(BIN)/python" -m pytest $(or $(ARGS),--numprocesses=$(JOBS) --dist=loadfile --no-loadscope-reorder)
endif

# `build` is what compiles the kernels with nvcc. Here the same text runs in the host emulator.
test-cuda: build
	"$(BIN)/cmake" -G Ninja -S generated -B $(EMULATOR) --log-level=WARNING -DOPS_CUDA_EMULATOR=ON \
		-DOPS_EMULATOR_SANITIZE=$(if $(ASAN),address) -DCMAKE_COMPILE_WARNING_AS_ERROR=ON
	"$(BIN)/cmake" --build $(EMULATOR) --target cuda_emulated --parallel $(JOBS)
	$(UNDER_ASAN) OPS_EMULATOR_ORDER=$(ORDER) "$(BIN)/python" -m pytest $(KERNEL_TESTS) \
		--cuda-library $(EMULATOR)/cuda_emulated.so $(ARGS)
	@echo "$(if $(NVCC),nvcc compiled these kernels too,SKIPPED: without nvcc these kernels were only emulated)."

# The same tests on a card. It needs no network and no .venv, and takes generated/ as it is.
gpu-test:
	mkdir -p build/gpu/site && cp -R generated/oplib build/gpu/site
	cmake -S generated -B build/gpu -DCMAKE_BUILD_TYPE=Release -DOPS_CUDA=ON -DOPS_ISAS=baseline \
		-DCMAKE_CUDA_ARCHITECTURES="$(or $(CUDAARCHS),native)" -DOPS_PYTHON=ON \
		-DPython_EXECUTABLE="$$(command -v $(PYTHON))" \
		-DCMAKE_LIBRARY_OUTPUT_DIRECTORY="$(CURDIR)/build/gpu/site/oplib"
	cmake --build build/gpu --target _native cuda_round_trip --parallel $(JOBS)
	PYTHONPATH=build/gpu/site $(PYTHON) -m pytest $(KERNEL_TESTS) \
		--cuda-library build/gpu/site/oplib/cuda_round_trip.so $(ARGS)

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
