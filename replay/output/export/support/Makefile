# Needs a C compiler, and the headers and libraries of EGL and OpenGL ES 3.2.
# Each call runs once, so optimizing would only slow the build.
CFLAGS ?= -O0 -Wall -Wextra
OBJECTS := $(patsubst %.c,%.o,$(wildcard *.c support/*.c support/*/*/*.c))

# On every core, unless -j says otherwise.
all:
	@$(MAKE) --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j$$(nproc)) repro

repro: $(OBJECTS)
	$(CC) $(LDFLAGS) -o $@ $(OBJECTS) -lEGL -lGLESv2 -lm $(LDLIBS)

%.o: %.c
	$(CC) -std=gnu11 -DEGL_NO_X11 -DMESA_EGL_NO_X11_HEADERS -Isupport $(CPPFLAGS) $(CFLAGS) -c -o $@ $<

$(patsubst %.c,%.o,$(wildcard *.c)): objects.h
$(OBJECTS): $(wildcard support/*.h support/*/*/*.h)

clean:
	rm -f repro $(OBJECTS)

.PHONY: all clean
