# Builds libmoonreel.so (what all modules share) and one Lua C module for each
# csrc/bind/NAME/module.mk, which sets:
#   NAME_DIRS      folders of C sources, besides csrc/bind/NAME
#   NAME_PACKAGES  pkg-config names
#   NAME_LIBS      further linker flags;  NAME_CFLAGS  further compiler flags
#   NAME_USES      other modules whose C functions it calls
# and adds NAME to MODULES if it can be built here.

BUILD ?= build/release
CFLAGS ?= -O2
PKG_CONFIG ?= pkg-config
LUA_CFLAGS ?= $(shell $(PKG_CONFIG) --cflags lua5.4)
NATIVE := $(BUILD)/moonreel/native
MACHINE := $(firstword $(subst -, ,$(shell $(CC) -dumpmachine)))

# No contraction: a plain reference must round the same way on every processor.
COMPILE := -std=c11 -D_GNU_SOURCE -Icsrc -fPIC -pthread -fno-semantic-interposition \
  -fno-math-errno -ffp-contract=off -fopenmp-simd -Wall -Wextra -Wshadow -Wvla
# nodelete: closing a Lua state must not unload code that a worker thread is running.
LINK := -shared -pthread -Wl,-z,nodelete -Wl,--as-needed -Wl,-rpath,'$$ORIGIN' -L$(NATIVE)

# A file's suffix names the instructions it may use. Callers ask mr_cpu_has() first.
isa_flags = $(if $(filter %_avx2.c,$1),-mavx2 -mfma -mf16c -mbmi2) \
  $(if $(filter %_vnni.c,$1),-mavx512f -mavx512bw -mavx512vl -mavx512vnni -mfma)
FOREIGN := $(if $(filter x86_64,$(MACHINE)),,%_avx2.c %_vnni.c) \
  $(if $(filter aarch64,$(MACHINE)),,%_neon.c)
sources_in = $(filter-out $(FOREIGN),$(wildcard $(addsuffix /*.c,$1)))
package_flags = $(if $2,$(shell $(PKG_CONFIG) $1 $2))

.DEFAULT_GOAL := all
MODULES :=
include $(wildcard csrc/bind/*/module.mk gpu/module.mk)

# $1: name, $2: file to link, $3: source folders, $4: libraries of ours that it needs
define shared_object
$1_SOURCES := $$(call sources_in,$3)
$1_OBJECTS := $$($1_SOURCES:%.c=$(BUILD)/%.o)
SOURCES += $$($1_SOURCES)
$$($1_OBJECTS) $$($1_SOURCES:%=tidy/%): OWN_FLAGS = \
  $$(call package_flags,--cflags,$$($1_PACKAGES)) $$($1_CFLAGS)
$(NATIVE)/$2: $$($1_OBJECTS) $(addprefix $(NATIVE)/,$4)
	@mkdir -p $$(@D)
	$$(CC) $$(CFLAGS) $$(LINK) $$(LDFLAGS) -o $$@ $$($1_OBJECTS) $(addprefix -l:,$4) \
	  $$(call package_flags,--libs,$$($1_PACKAGES)) $$($1_LIBS) -lm
endef

$(eval $(call shared_object,common,libmoonreel.so,csrc/base csrc/bind/common,))
$(foreach name,$(MODULES),$(eval $(call shared_object,$(name),$(name).so,\
  csrc/bind/$(name) $($(name)_DIRS),libmoonreel.so $($(name)_USES:=.so))))

file_flags = $(COMPILE) $(call isa_flags,$<) $(OWN_FLAGS) \
  $(if $(filter csrc/bind/%,$<),$(LUA_CFLAGS))

.PHONY: all install clean tidy $(MODULES)
all: $(MODULES)
$(MODULES): %: $(NATIVE)/%.so

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(file_flags) -MMD -MP -c $< -o $@

tidy: $(SOURCES:%=tidy/%)
tidy/%.c: %.c
	@clang-tidy --quiet $< -- $(file_flags) 2>/dev/null

install: all
	mkdir -p "$(LIBDIR)/moonreel/native" "$(LUADIR)"
	cp $(NATIVE)/*.so "$(LIBDIR)/moonreel/native/"
	cp -R lua/moonreel "$(LUADIR)/"
	cp -R types/moonreel/native "$(LUADIR)/moonreel/types"

clean:
	rm -rf $(BUILD)

-include $(SOURCES:%.c=$(BUILD)/%.d)
