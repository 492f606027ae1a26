# A thin front for CMake, which also installs the Debian packages that a target needs.
BUILD ?= build
PREFIX ?= /usr/local
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
CMAKE_OPTIONS ?=
# What `make fuzz` tries, and for how long each.
PARSERS ?= spec puzzle table flatzinc
FUZZ_SECONDS ?= 900

BUILD_PACKAGES := g++ cmake ninja-build tao-pegtl-dev libfmt-dev libcli11-dev nlohmann-json3-dev \
                  libcsv-dev libgmp-dev libtbb-dev libhwy-dev
# Node.js from elsewhere brings its own npm, with which Debian's would conflict.
TEST_PACKAGES := libgtest-dev libgmock-dev minizinc parallel python3 chromium $(if $(shell command -v npm),,npm)
LINT_PACKAGES := clang-format-19 clang-tidy-19 pyflakes3 mypy

NEED := .ci/need
# Installing takes sudo where the user may not write.
SUDO ?= $(shell f=$(DESTDIR)$(PREFIX); while [ ! -e "$$f" ]; do f=$$(dirname "$$f"); done; [ -w "$$f" ] || echo sudo)
# Configures a build folder, with Ninja unless it is configured already.
CONFIGURE := CMAKE_GENERATOR=Ninja cmake -S . --log-level=WARNING $(CMAKE_OPTIONS) -B

.PHONY: all run test lint install deb sanitize sanitize-threads fuzz clean

all:
	@$(NEED) $(BUILD_PACKAGES)
	$(CONFIGURE) $(BUILD) $(if $(wildcard $(BUILD)/CMakeCache.txt),,-DBUILD_TESTING=OFF)
	cmake --build $(BUILD) --parallel $(JOBS) --target programs

run: all
	$(BUILD)/btlang examples/sudoku.bt

test:
	@$(NEED) $(BUILD_PACKAGES) $(TEST_PACKAGES)
	$(CONFIGURE) $(BUILD) -DBUILD_TESTING=ON
	cmake --build $(BUILD) --parallel $(JOBS)
	ctest --test-dir $(BUILD) --parallel $(JOBS) --output-on-failure --no-tests=error

lint:
	@$(NEED) $(BUILD_PACKAGES) $(TEST_PACKAGES) $(LINT_PACKAGES)
	$(CONFIGURE) $(BUILD) -DBUILD_TESTING=ON
	.ci/lint $(BUILD) $(JOBS)

install: all
	$(SUDO) cmake --install $(BUILD) --prefix $(PREFIX)

deb: all
	@$(NEED) dpkg-dev file
	cpack --config $(BUILD)/CPackConfig.cmake -B $(BUILD)

sanitize:
	$(MAKE) test BUILD=$(BUILD)-sanitize CMAKE_OPTIONS=-DBTLANG_SANITIZE=address,undefined

sanitize-threads:
	$(MAKE) test BUILD=$(BUILD)-threads CMAKE_OPTIONS=-DBTLANG_SANITIZE=thread

fuzz:
	@$(NEED) $(BUILD_PACKAGES) $(TEST_PACKAGES) clang-19 libclang-rt-19-dev
	$(CONFIGURE) $(BUILD)-fuzz -DCMAKE_CXX_COMPILER=clang++-19 -DBTLANG_SANITIZE=fuzzer-no-link,address,undefined
	cmake --build $(BUILD)-fuzz --parallel $(JOBS) --target $(addsuffix _fuzzer,$(PARSERS))
	tests/fuzz/run $(BUILD)-fuzz $(FUZZ_SECONDS) $(PARSERS)

clean:
	rm -rf $(BUILD) $(BUILD)-sanitize $(BUILD)-threads $(BUILD)-fuzz
