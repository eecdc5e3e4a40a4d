# The CUDA kernels' tests and benchmark. OPS is a regular expression over the ids of the ops to take.

NVCC ?= $(shell command -v nvcc)
ORDER ?= alternate
export CUDA_OPS := $(value OPS)

FOUNDING := mod|m(ax|in)imum_grad|sparse_segment_sum|sparse_softmax_cross_entropy_with_logits|sigmoid_cross_entropy_with_logits_grad
test_files = ls generated/tests | sed -n 's/^test_\(.*\)\.py$$/\1/p' | grep -E -e $(1) | sed 's|.*|generated/tests/test_&.py|'
OWN_TESTS := tests/test_cuda_at_size.py tests/test_faults.py tests/test_known_answers.py
KERNEL_TESTS := -q -p no:cacheprovider -k "test_kernel or test_example"

ifdef ASAN
EMULATOR := build/emulator-asan
UNDER_ASAN = LD_PRELOAD="$$($(CXX) -print-file-name=libasan.so) $$($(CXX) -print-file-name=libstdc++.so)" \
	ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1
else
EMULATOR := build/emulator
endif

.PHONY: test-cuda test-emulated compile-cuda c-caller gpu-build gpu-test gpu-bench

test-cuda: test-emulated compile-cuda

test-emulated: build
	"$(BIN)/cmake" -G Ninja -S generated -B $(EMULATOR) --log-level=WARNING -DOPS_CUDA_EMULATOR=ON \
		-DOPS_ONLY="$$CUDA_OPS" -DOPS_EMULATOR_SANITIZE=$(if $(ASAN),address) \
		-DOPS_CUDA_GROUPS=$(if $(CUDA_OPS),4,32) -DCMAKE_COMPILE_WARNING_AS_ERROR=ON
	"$(BIN)/cmake" --build $(EMULATOR) --target cuda_emulated --parallel $(JOBS)
	$(UNDER_ASAN) OPS_EMULATOR_ORDER=$(ORDER) "$(BIN)/python" -m pytest -n $(JOBS) $(KERNEL_TESTS) \
		$$($(call test_files,"$$CUDA_OPS")) $(OWN_TESTS) \
		--cuda-library $(EMULATOR)/cuda_emulated.so $(ARGS)

compile-cuda: generate .venv/.has-test
ifeq ($(NVCC),)
	@echo "SKIPPED: there is no nvcc, so the CUDA kernels were not compiled for a GPU."
else
	"$(BIN)/cmake" -G Ninja -S generated -B build/nvcc --log-level=WARNING -DOPS_CUDA=ON \
		-DOPS_ONLY="$$CUDA_OPS" -DOPS_CUDA_GROUPS=$(if $(CUDA_OPS),4,32) -DCMAKE_CUDA_COMPILER="$(NVCC)" \
		-DCMAKE_CUDA_ARCHITECTURES="$(or $(CUDAARCHS),90-real)" -DCMAKE_COMPILE_WARNING_AS_ERROR=ON
	"$(BIN)/cmake" --build build/nvcc --target cuda_round_trip --parallel $(JOBS)
ifeq ($(CUDA_OPS),)
	CUDA_NVCC=1 CUDAARCHS=90-real "$(BIN)/python" -m pytest -q tests/test_cuda.py -k nvcc
	$(MAKE) c-caller CUDAARCHS=$(or $(CUDAARCHS),90-real)
endif
endif

# The rest is for a card. It needs no network and no .venv, and takes generated/ as it is.
SITE := $(CURDIR)/build/gpu/site
ON_GPU := PYTHONPATH="$(SITE)" $(PYTHON)
ROUND_TRIP := --cuda-library "$(SITE)/oplib/cuda_round_trip.so"

gpu-build:
	mkdir -p "$(SITE)" && cp -R generated/oplib "$(SITE)"
	cmake -S generated -B build/gpu --log-level=WARNING -DCMAKE_BUILD_TYPE=Release -DOPS_CUDA=ON \
		-DOPS_ONLY="$$CUDA_OPS" -DOPS_CUDA_GROUPS=64 -DOPS_ISAS=baseline -DOPS_PYTHON=ON \
		-DCMAKE_CUDA_ARCHITECTURES="$(or $(CUDAARCHS),native)" -DCMAKE_RULE_MESSAGES=OFF \
		-DPython_EXECUTABLE="$$(command -v $(PYTHON))" -DCMAKE_LIBRARY_OUTPUT_DIRECTORY="$(SITE)/oplib"
	cmake --build build/gpu --target _native cuda_round_trip --parallel $(JOBS)

c-caller:
	cmake -S tests/c/cuda_consumer -B build/c-caller --log-level=WARNING -DCMAKE_RULE_MESSAGES=OFF \
		-DCMAKE_CUDA_ARCHITECTURES="$(or $(CUDAARCHS),native)"
	cmake --build build/c-caller --target in_a_graph --parallel $(JOBS)
	build/c-caller/in_a_graph

gpu-test: gpu-build c-caller
	$(ON_GPU) -m pytest -q tests/on_gpu.py $(ARGS)
	{ echo $(OWN_TESTS); $(call test_files,"$$CUDA_OPS"); } \
		| xargs -P $(JOBS) -n 6 env $(ON_GPU) -m pytest $(KERNEL_TESTS) $(ROUND_TRIP) $(ARGS)
	OPS_ROUND_TRIP_DEFERS=1 $(ON_GPU) -m pytest $(KERNEL_TESTS) $(ROUND_TRIP) tests/test_known_answers.py $(ARGS)
	$(call test_files,"$$CUDA_OPS") | grep -E '/test_($(FOUNDING))\.py' | xargs -r -P $(JOBS) -n 1 \
		env PYTHONPATH="$(SITE)" compute-sanitizer --error-exitcode 1 --report-api-errors no \
		$(PYTHON) -m pytest $(KERNEL_TESTS) $(ROUND_TRIP) $(ARGS)

gpu-bench: gpu-build
	$(ON_GPU) -m benchmarks.gpu $(ARGS)
