# Nothing here looks for a package while make reads this file, so `make setup bench` works where they are missing.

BUILD ?= build
CFLAGS ?= -O3 -g
SUITESPARSE_INCLUDE ?= /usr/include/suitesparse
SUNDIALS_PREFIX ?= $(BUILD)/peers
MUJOCO_PREFIX ?= $(BUILD)/mujoco
DESOLVE_PREFIX ?= /usr/lib/R/site-library/deSolve
MAKEFLAGS += --no-print-directory $(if $(filter 0,$(MAKELEVEL)),-j$(shell nproc 2>/dev/null || echo 2))

VERSION := $(shell sed -n 's/^.define SL_VERSION "\(.*\)"/\1/p' include/stifflab.h)
# This number changes only when programs that are already compiled would no longer work.
SONAME := libstifflab.so.1

PACKAGES := gcc libc6-dev libgsl-dev libsuitesparse-dev libexpat1-dev libicu-dev libjansson-dev libcunit1-dev gnuplot-nox hyperfine \
            libmd4c-dev libmd4c-html0-dev libjs-katex fonts-katex pkg-config libsbml5-dev libzip-dev
# What `make setup` also installs beside these goals.
PACKAGES_test := python3 locales
PACKAGES_test-all := $(PACKAGES_test) octave
PACKAGES_test-sanitized := $(PACKAGES_test-all)
PACKAGES_bench-full := python3 octave
PACKAGES_dist := git
PACKAGES_deb := dpkg-dev
PACKAGES_fuzz := clang libclang-rt-dev libomp-dev
PACKAGES_check-install := dpkg-dev git g++ clang libomp-dev man-db
PACKAGES_check-warnings = $(PACKAGES_lint)
PACKAGES_lint := clang-format clang-tidy libomp-dev mypy shellcheck

# -ffp-contract=off: the interpreter and compiled models must round alike.
LANGUAGE := -std=c11 -D_GNU_SOURCE -ffp-contract=off -fno-math-errno -fopenmp -I. -Iinclude -isystem $(SUITESPARSE_INCLUDE)
WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wstrict-prototypes \
            -Wmissing-prototypes -Wwrite-strings -Wformat=2 -Wundef -Wvla
LIBRARIES := -fopenmp -lgsl -lgslcblas -lklu -lbtf -lcolamd -lcholmod -lexpat -ldl -lm
# Users' libraries call c_sysfnc and c_sysary in the program that loads them.
EXPORTS := -rdynamic
SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all

sources = $(sort $(wildcard $(foreach folder,$(1),$(folder)/*.c $(folder)/*/*.c)))
objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(call sources,$(1)))
CORE_FOLDERS := support integrators
LIBRARY_FOLDERS := $(CORE_FOLDERS) native model mbd formats problems analysis
SOURCE_FOLDERS := $(LIBRARY_FOLDERS) bench cli
COURSE_FOLDERS := notebooks-c tools
HEADERS := $(wildcard $(foreach folder,include $(SOURCE_FOLDERS) $(COURSE_FOLDERS) tests,$(folder)/*.h $(folder)/*/*.h))
# What is compiled again for one model; see native/specialise/specialise.h.
SPECIALISED := include/stifflab.h $(addprefix support/,arena.h dispatch.h error.h text.h) integrators/*.h \
               $(addprefix integrators/,driver/*.h driver/step.c linear/*.h radau/*.h views/*.h views/implicit.c) \
               $(shell grep -l '\.source =' integrators/steppers/*.c)
# What exported code is pasted from; see analysis/export/methods.c.
PASTED := $(addprefix integrators/,newton.c rotation.c system.c linear/plan.c radau/fixed_step.c real_time/* steppers/* views/*) \
          model/graph/exp.h model/graph/locate.h analysis/export/runtime/*
EMBEDDED := $(sort $(wildcard $(SPECIALISED) $(PASTED) problems/*.csv problems/models/* problems/awkward/* bench/report/*.css native/subroutines/bridge.* \
                                examples/filter/*.[cm] examples/filter/*.py examples/filter/*.xml include/stifflab_usersub.h \
                                include/stifflab_stepper.h))
CORE_OBJECTS := $(call objects,$(CORE_FOLDERS))
# formats/services.c takes the place of the core's own empty table of services.
LIBRARY_OBJECTS := $(filter-out %/no_services.o,$(call objects,$(LIBRARY_FOLDERS))) $(BUILD)/obj/embedded_files.o
ALL_OBJECTS := $(call objects,$(SOURCE_FOLDERS) tests) $(BUILD)/obj/embedded_files.o

# The optional peers are modules beside the command: one for CVODE and IDA, one for RADAU5 and LSODA, and one for MuJoCo.
HAS_SUNDIALS := $(wildcard $(SUNDIALS_PREFIX)/include/cvode/cvode.h)
HAS_MUJOCO := $(wildcard $(MUJOCO_PREFIX)/include/mujoco/mujoco.h)
HAS_DESOLVE := $(wildcard $(DESOLVE_PREFIX)/libs/deSolve.so)
PEERS := $(if $(HAS_SUNDIALS),sundials) $(if $(HAS_DESOLVE),desolve) $(if $(HAS_MUJOCO),mujoco)
MODULE_SOURCE := $(PEERS:%=bench/peers/module/%.c)
MODULE := $(PEERS:%=$(BUILD)/stifflab-%.so)
MODULE_FLAGS := -isystem $(SUNDIALS_PREFIX)/include -isystem $(SUNDIALS_PREFIX)/include/suitesparse -isystem $(MUJOCO_PREFIX)/include \
                $(if $(HAS_DESOLVE),-DSL_DESOLVE_VERSION='"$(shell sed -n 's/^Version: //p' $(DESOLVE_PREFIX)/DESCRIPTION)"')
ifeq ($(origin SUNDIALS_PREFIX)$(HAS_SUNDIALS)$(filter peers,$(MAKECMDGOALS)),command line)
$(error SUNDIALS_PREFIX=$(SUNDIALS_PREFIX) has no include/cvode/cvode.h)
endif

# Goals named beside `setup` wait for it.
AFTER_SETUP := $(filter setup,$(MAKECMDGOALS))

.PHONY: check-layers check-docs check-shell check-advice all help setup peers always bench-speed bench-checked test test-all test-sanitized bench bench-full bench-quick check-shards publish lint check-format check-warnings check-python check-shell format clean
.DELETE_ON_ERROR:

all: $(BUILD)/stifflab $(BUILD)/libstifflab.a $(BUILD)/libstifflab-core.a $(BUILD)/libstifflab.so $(MODULE) ## Build the command and the library (the default)

help: ## List these targets
	@sed -n 's/^\([a-z-]*\):.*## /\1|/p' $(filter-out %.d,$(MAKEFILE_LIST)) | awk -F'|' '{printf "  make %-15s %s\n", $$1, $$2}'

setup: ## Install the missing packages that building needs, and that the goals beside it do, as in `make setup test`
	@tools/setup.sh $(sort $(PACKAGES) $(foreach goal,$(MAKECMDGOALS),$(PACKAGES_$(goal))))

# The second make finds what has been installed, even if that is not all.
peers: all ## Add RADAU5, LSODA and OpenBLAS from Debian; and CVODE, IDA and MuJoCo from conda-forge, if micromamba or conda is there
	@tools/peers.sh $(abspath $(SUNDIALS_PREFIX) $(MUJOCO_PREFIX) $(DESOLVE_PREFIX)); status=$$?; $(MAKE) all && exit $$status

test: all $(BUILD)/run-tests $(BUILD)/marker | $(filter peers,$(MAKECMDGOALS)) ## Run the quick tests (about a minute); ONLY=word runs whole suites by name
	@CC='$(CC)' LDFLAGS='$(LDFLAGS)' $(BUILD)/run-tests $(BUILD) $(ONLY)

test-all: | $(AFTER_SETUP) ## Run the long tests too, and those of subroutines in Python and Octave
	@STIFFLAB_TEST_ALL=1 $(MAKE) test

test-sanitized: | $(AFTER_SETUP) ## Run the tests under AddressSanitizer and UBSan
	@$(MAKE) MODULE= BUILD=$(BUILD)/sanitized CFLAGS='-O1 -g $(SANITIZERS)' LDFLAGS='$(SANITIZERS)' test-all

check-advice: all ## Follow the advice on every catalogue problem and check its digits (minutes; needs Python)
	@python3 tools/check_advice.py $(BUILD)/stifflab 4

check-docs: all ## Run the commands and programs of the README and the manual; PAGE=docs/x.md picks one
	@tests/docs/check.sh $(PAGE)

# Timings need the machine to themselves.
bench: all | $(filter test lint peers,$(MAKECMDGOALS)) ## Run the standard suite (under three minutes) into results/latest
	@$(BUILD)/stifflab bench -o results/latest

bench-full: all | $(filter test lint peers,$(MAKECMDGOALS)) ## Run every stepper on every problem, and the largest sizes (allow an hour)
	@$(BUILD)/stifflab bench --full -o results/latest

bench-speed: all | $(filter test lint peers bench bench-full,$(MAKECMDGOALS)) ## Measure the speed targets against the fastest peers (about ten minutes) into results/latest
	@$(BUILD)/stifflab bench --speed -o results/latest

bench-checked: all | $(filter test lint bench bench-full bench-speed,$(MAKECMDGOALS)) ## Time a checked run against a single run of its accuracy, on the catalogue (needs Python)
	@python3 tools/bench_checked.py $(BUILD)/stifflab

bench-quick: all ## Run short, rough versions of the suite and the speed study into build/bench-quick
	@$(BUILD)/stifflab bench --quick -o $(BUILD)/bench-quick
	@$(BUILD)/stifflab bench --quick --speed -o $(BUILD)/bench-quick

check-shards: all ## Split a study under Open MPI and GNU parallel, and compare each with one run
	@tools/check-shards.sh $(BUILD)/stifflab $(BUILD)/check-shards

# The pages hold their plots, so the files of those are left out, with the links to them; but for the README's picture.
publish: all | $(filter bench bench-full bench-speed,$(MAKECMDGOALS)) ## Replace results/published with results/latest
	@test -f results/latest/index.html || { echo "Run 'make bench' first." >&2; exit 1; }
	rm -rf $(BUILD)/published && mkdir $(BUILD)/published && cp results/latest/*.csv $(BUILD)/published
	$(BUILD)/stifflab report $(BUILD)/published
	cd $(BUILD)/published && cp accuracy-*-hires.svg hires && rm *.gp *.pdf *.svg && mv hires hires.svg
	sed -i '/^<p class="files">/d' $(BUILD)/published/*.html
	rm -rf results/published && mv $(BUILD)/published results/published

lint: check-layers check-format check-warnings check-python check-shell $(addprefix tidy/,$(call sources,$(SOURCE_FOLDERS) $(COURSE_FOLDERS) examples tests) $(MODULE_SOURCE)) ## Check layers, format, strict warnings, clang-tidy, mypy and shellcheck

check-layers:
	@CC='$(CC)' tools/check-layers.sh

check-format: | $(AFTER_SETUP)
	@clang-format --dry-run --Werror $(call sources,$(SOURCE_FOLDERS) $(COURSE_FOLDERS) examples tests) $(wildcard bench/peers/module/*.c analysis/export/runtime/*.c) $(HEADERS)

check-warnings: | $(AFTER_SETUP)
	@$(CC) $(LANGUAGE) $(WARNINGS) $(MODULE_FLAGS) -Werror -fsyntax-only $(MODULE_SOURCE) \
	    $(filter-out $(ANSWERS),$(call sources,$(SOURCE_FOLDERS) $(COURSE_FOLDERS) examples))
	@$(CC) $(LANGUAGE) $(WARNINGS) $(ANSWER_FLAGS) -Werror -fsyntax-only $(ANSWERS)

check-python: | $(AFTER_SETUP)
	@mypy --strict --no-error-summary --cache-dir $(BUILD)/mypy native/subroutines/bridge.py examples/filter/filter.py tools/check_advice.py tools/bench_checked.py

check-shell: | $(AFTER_SETUP)
	@shellcheck --severity=warning .ci/run $(wildcard tools/*.sh tools/*/*sh tests/*/*.sh web/*.sh web/src/*/*.sh)

tidy/%: | $(AFTER_SETUP)
	@report=$$(clang-tidy --quiet $* -- $(LANGUAGE) $(if $(filter $(ANSWERS),$*),$(ANSWER_FLAGS)) $(if $(filter $(MODULE_SOURCE),$*),$(MODULE_FLAGS)) 2>&1) || { echo "$$report"; exit 1; }

format: | $(AFTER_SETUP) ## Format the C code in place
	@clang-format -i $(call sources,$(SOURCE_FOLDERS) $(COURSE_FOLDERS) examples tests) $(wildcard bench/peers/module/*.c analysis/export/runtime/*.c) $(HEADERS)

clean: ## Remove what was built
	rm -rf $(BUILD)

# With the library's objects in place of its archive, a name that is defined twice is an error.
$(BUILD)/stifflab: $(call objects,cli bench) $(LIBRARY_OBJECTS)
	@echo "LINK $@"
	@$(CC) $(LDFLAGS) $(EXPORTS) -o $@ $^ -ljansson $(LIBRARIES)

$(BUILD)/run-tests: $(call objects,tests bench) $(LIBRARY_OBJECTS)
	@echo "LINK $@"
	@$(CC) $(LDFLAGS) $(EXPORTS) -o $@ $^ -lcunit -ljansson -pthread $(LIBRARIES)

$(BUILD)/libstifflab.a: $(LIBRARY_OBJECTS)
$(BUILD)/libstifflab-core.a: $(CORE_OBJECTS)
$(BUILD)/libstifflab.a $(BUILD)/libstifflab-core.a:
	@rm -f $@ && $(AR) qcs $@ $^

$(BUILD)/libstifflab.so: $(LIBRARY_OBJECTS) tools/exports.map
	@$(CC) $(LDFLAGS) -shared -Wl,-soname,$(SONAME),--version-script,tools/exports.map -o $(BUILD)/$(SONAME) \
	    $(LIBRARY_OBJECTS) $(LIBRARIES)
	@ln -sf $(SONAME) $@

# This file changes when the prefix does.
$(BUILD)/sundials-prefix: always | $(AFTER_SETUP)
	@mkdir -p $(@D)
	@echo $(abspath $(SUNDIALS_PREFIX)) | cmp -s - $@ || echo $(abspath $(SUNDIALS_PREFIX)) > $@

# libSBML is optional, and this file changes when it comes or goes.
$(BUILD)/libsbml-version: always | $(AFTER_SETUP)
	@mkdir -p $(@D)
	@version=$$(pkg-config --modversion libsbml 2>/dev/null); echo "$$version" | cmp -s - $@ || echo "$$version" > $@
$(call objects,formats/sbml) $(BUILD)/obj/tests/formats/sbml.o: $(BUILD)/libsbml-version

$(BUILD)/stifflab-sundials.so: bench/peers/module/sundials.c bench/peers/module.h Makefile $(BUILD)/sundials-prefix
	@echo "LINK $@"
	@lib=$(abspath $(SUNDIALS_PREFIX))/lib; record=$$(grep -ls conda-forge $(SUNDIALS_PREFIX)/conda-meta/sundials-*.json); \
	$(CC) $(MODULE_FLAGS) $(LANGUAGE) $(WARNINGS) -O3 -fPIC -shared -o $@ $< -L$$lib -Wl,-rpath,$$lib \
	    $${record:+-DSL_SUNDIALS_PACKAGE="\"conda-forge's $$(basename $$record .json)\""} \
	    -lsundials_cvode -lsundials_ida -lsundials_sunlinsolklu $$(test ! -e $$lib/libsundials_core.so || echo -lsundials_core)

$(BUILD)/stifflab-desolve.so: bench/peers/module/desolve.c bench/peers/module.h Makefile $(HAS_DESOLVE) | $(AFTER_SETUP)
	@mkdir -p $(@D)
	@echo "LINK $@"
	@$(CC) $(MODULE_FLAGS) $(LANGUAGE) $(WARNINGS) -O3 -fPIC -shared -o $@ $< $(abspath $(HAS_DESOLVE)) -lm

$(BUILD)/stifflab-mujoco.so: bench/peers/module/mujoco.c bench/peers/mujoco.h Makefile | $(AFTER_SETUP)
	@mkdir -p $(@D)
	@echo "LINK $@"
	@lib=$(abspath $(MUJOCO_PREFIX))/lib; \
	$(CC) $(MODULE_FLAGS) $(LANGUAGE) $(WARNINGS) -O3 -fPIC -shared -o $@ $< -L$$lib -Wl,-rpath,$$lib -lmujoco

COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) $(CFLAGS) -fPIC -fvisibility=hidden -MMD -MP
$(BUILD)/obj/tests/%.o: WARNINGS := -Wall
# A small model's numbers are stored one by one, and a wide load must wait for such stores. So in the code of a step,
# short loops stay scalar and copies do not become memcpy. Only GCC takes these options.
SHORT_LOOPS := -fno-tree-loop-distribute-patterns --param=vect-epilogues-nomask=0 --param=min-vect-loop-bound=2
$(patsubst %.c,$(BUILD)/obj/%.o,$(filter %.c,$(SPECIALISED)) $(addprefix integrators/,real_time/frames.c driver/real_time.c driver/output.c)): \
    LANGUAGE += $(if $(findstring Free Software,$(shell $(CC) --version)),$(SHORT_LOOPS))
# libzip is loaded only when an FMU is read, under the name that linking would have recorded.
LIBZIP = $(shell objdump -p "$$($(CC) -print-file-name=libzip.so)" | sed -n 's/^ *SONAME *//p')
$(BUILD)/obj/formats/fmu/archive.o: LANGUAGE += -DSL_LIBZIP='"$(LIBZIP)"'
$(BUILD)/obj/bench/machine.o: LANGUAGE += -DSL_BUILD_FLAGS='"$(CFLAGS)"'

$(BUILD)/obj/%.o: %.c Makefile | $(AFTER_SETUP)
	@echo "CC $<"
	@mkdir -p $(@D)
	@$(COMPILE) -c -o $@ $<

$(BUILD)/obj/embedded_files.o: Makefile tools/embed.sh $(EMBEDDED) problems/models problems/awkward | $(AFTER_SETUP)
	@mkdir -p $(@D)
	@tools/embed.sh $(EMBEDDED) > $(@:.o=.c)
	@$(COMPILE) -Wno-overlength-strings -c -o $@ $(@:.o=.c)

include $(sort $(wildcard notebooks-c/*.mk tools/*/*.mk)) $(wildcard web/wasm.mk web/web.mk web/site.mk web/src/*/*.mk)

ifneq ($(filter clean,$(MAKECMDGOALS)),)
.NOTPARALLEL:
endif

-include $(ALL_OBJECTS:.o=.d)
