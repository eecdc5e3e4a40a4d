# Searches for bugs that take too long for `make test`. docs/testing.md describes them.

.PHONY: sanitize sanitized-library fuzz fuzz-sanitized test-huge test-portable plant-faults ulp-table

PYTEST := "$(BIN)/python" -m pytest
SANITIZED := build/sanitize
SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all -shared-libsan
# The library is loaded by a Python that was built without the sanitizers.
UNDER_SANITIZERS = PYTHONPATH=$(SANITIZED)/site \
	LD_PRELOAD="$$(clang -print-file-name=libclang_rt.asan-$$(uname -m).so)" \
	ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1 UBSAN_OPTIONS=print_stacktrace=1

sanitized-library: generate .venv/.has-test
	mkdir -p $(SANITIZED)/site && cp -R generated/oplib $(SANITIZED)/site
	cmake -G Ninja -S generated -B $(SANITIZED) --log-level=WARNING -DCMAKE_C_COMPILER=clang \
		-DCMAKE_C_FLAGS="$(SANITIZERS)" -DCMAKE_COMPILE_WARNING_AS_ERROR=ON -DOPS_ISAS=native \
		-DOPS_PYTHON=ON -DPython_EXECUTABLE="$(BIN)/python" \
		-DCMAKE_LIBRARY_OUTPUT_DIRECTORY="$(CURDIR)/$(SANITIZED)/site/oplib"
	CCC_OVERRIDE_OPTIONS="#O1" cmake --build $(SANITIZED) --target _native --parallel $(JOBS)
	clang -shared -fPIC -Wall -Wextra -Werror $(SANITIZERS) -Igenerated/include \
		tests/c/damaged_calls.c $(SANITIZED)/liboplib_cpu.a -o $(SANITIZED)/damaged_calls.so

sanitize: sanitized-library
	$(UNDER_SANITIZERS) "$(BIN)/python" tests/invalid_calls.py 300
	$(UNDER_SANITIZERS) "$(BIN)/python" tests/invalid_calls.py 20 $(SANITIZED)/damaged_calls.so
	$(UNDER_SANITIZERS) $(PYTEST) --capture=sys generated/tests tests/test_known_answers.py \
		tests/test_faults.py -k "not torch" $(ARGS)

# A batch of random specs takes less time for each, the larger it is.
fuzz: .venv/.has-test
	OPSMITH_MUTANTS=$(or $(MUTANTS),1000:6000) $(PYTEST) tests/test_spec_reader.py -k mutated
	OPSMITH_SEEDS=$(or $(SEEDS),100:400) $(PYTEST) tests/test_random_specs.py $(ARGS)
	OPSMITH_MUTANTS=$(or $(MUTANTS),1000:2000) $(PYTEST) tests/mutant_kernels.py $(ARGS)

# Random specs' scheduled kernels, under each of gcc's sanitizers.
RANDOM_SPECS_UNDER = OPSMITH_SEEDS=$(or $(SEEDS),400:480) OPSMITH_SANITIZE=$(1) \
	LD_PRELOAD="$$($(CC) -print-file-name=$(2)) $$($(CXX) -print-file-name=libstdc++.so)" \
	ASAN_OPTIONS=detect_leaks=0 TSAN_OPTIONS=halt_on_error=1 \
	$(PYTEST) --capture=sys tests/test_random_specs.py $(ARGS)
fuzz-sanitized: .venv/.has-test
	$(call RANDOM_SPECS_UNDER,address,libasan.so)
	$(call RANDOM_SPECS_UNDER,thread,libtsan.so)

# It needs 8 GB of memory. With ARGS="--cuda-library PATH" it runs on CUDA.
test-huge: build
	OPSMITH_HUGE=1 $(PYTEST) tests/test_faults.py -k past_32_bits $(ARGS)

test-portable: .venv/.has-test
	$(PYTEST) tests/other_cpus.py $(ARGS)

plant-faults: .venv/.has-test
	"$(BIN)/python" tests/plant_faults.py $(ARGS)

ulp-table: .venv/.has-test
	"$(BIN)/python" tests/ulp_table.py 2000000
