#include "interposer/entry/redirect.h"
#include "interposer/common/loader.h"
#include "interposer/common/launch.h"
#include "interposer/common/session.h"
#include "interposer/entry/dispatch.h"
#include "interposer/record/hiding.h"
#include "interposer/entry/loaded_object.h"
#include "interposer/record/unsupported.h"
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MAX_FORK_WAIT_MS 1000

bool redirect_has_started;

/* These are guarded by the lock that dl_iterate_phdr holds. */
static unsigned long long loads_seen, unloads_seen;
static bool is_layered[CALL_COUNT]; /* a layer has the name, and will look for it further down */
static struct own_export {
    const char *name;
    uintptr_t address;
} own_exports[64];
static size_t own_export_count;
static uintptr_t own_start, own_end;
static bool has_cuda;

/* Those under way. A process that came of a fork counts it for good. */
static _Atomic int scans, forks;

struct scan {
    unsigned long long loads;
    size_t object_count, index;
    bool is_due, is_behind_jgfx, has_new_driver;
};

static api_function entry_for(const char *name, const struct call_info *info, api_function real) {
    return info ? dispatch_entries[info->id] : unsupported_wrap_unknown(name, real);
}

api_function redirect_function(const char *name, api_function found) {
    if (!name || !found || !is_gl_name(name))
        return found;
    if (hiding_covers_function(name))
        return NULL;
    const struct call_info *info = call_find(name);
    if (info && found != dispatch_entries[info->id])
        loader_offer(info->id, found);
    return entry_for(name, info, found);
}

static bool is_jgfx(const struct loaded_object *object) {
    return (uintptr_t)is_jgfx >= object->start && (uintptr_t)is_jgfx < object->end;
}

static bool is_named(const struct loaded_object *object, const char *name) {
    return strcmp(object->soname, name) == 0 ||
           strcmp(basename(object->info->dlpi_name), name) == 0;
}

/* NULL unless it is one of the driver's libraries. A libGL that belongs to no known driver
 * translates to OpenGL ES, as gl4es does, and the calls that it makes are the ones to record. */
static const char *system_soname(const struct loaded_object *object) {
    static const char *const sonames[] = {"libEGL.so.1",    "libGLESv2.so.2", "libGL.so.1",
                                          "libOpenGL.so.0", "libGLX.so.0",    "libGLESv1_CM.so.1"};
    for (size_t i = 0; i < COUNT_OF(sonames); i++) {
        if (is_named(object, sonames[i]) &&
            (i < 2 || loaded_object_needs(object, "libGLdispatch.") ||
             loaded_object_needs(object, "libglapi.") || loaded_object_needs(object, "libnvidia-")))
            return sonames[i];
    }
    return NULL;
}

static bool is_preloaded(const struct loaded_object *object) {
    return launch_list_has(getenv("LD_PRELOAD"), basename(object->info->dlpi_name));
}

/* What is preloaded behind jgfx stands for the driver, and so does an ANGLE that the program links.
 * One that is opened later is recorded by the calls that it makes. */
static bool is_layer(const struct loaded_object *object, const struct scan *scan) {
    return !loads_seen && scan->is_behind_jgfx &&
           (is_named(object, "libEGL.so") || is_named(object, "libGLESv2.so") ||
            is_preloaded(object));
}

/* NULL for a second library of one name, which the first has opened to do its work. Copies of
 * libglvnd's, as a program may bring along, do not call each other. */
static struct driver_library *record_for(const struct loaded_object *object, const char *soname) {
    const char *path = object->info->dlpi_name;
    bool is_glvnd = loaded_object_needs(object, "libGLdispatch.");
    struct driver_library *library = NULL;
    for (size_t i = 0; i < driver_library_count; i++) {
        struct driver_library *other = &driver_libraries[i];
        if (soname && other->soname == soname && other->end && strcmp(other->path, path) != 0 &&
            !(is_glvnd && other->is_glvnd))
            return NULL;
        if (strcmp(other->path, path) == 0)
            library = other;
    }
    if (library || driver_library_count == MAX_DRIVER_LIBRARIES)
        return library;
    library = &driver_libraries[driver_library_count];
    snprintf(library->path, sizeof library->path, "%s", path);
    library->soname = soname;
    library->is_glvnd = is_glvnd;
    driver_library_count++;
    return library;
}

static bool is_exported_function(const Elf64_Sym *symbol) {
    int type = ELF64_ST_TYPE(symbol->st_info);
    return symbol->st_shndx != SHN_UNDEF && (type == STT_FUNC || type == STT_NOTYPE);
}

static void take_symbol(const struct loaded_object *object, Elf64_Sym *symbol,
                        struct driver_library *library) {
    const char *name = object->strings + symbol->st_name;
    uintptr_t base = object->info->dlpi_addr, address = base + symbol->st_value;
    if (!is_exported_function(symbol) || !is_gl_name(name) || address < object->start ||
        address >= object->end)
        return;
    const struct call_info *info = call_find(name);
    if (info ? is_layered[info->id] : !library->soname)
        return;
    if (info) {
        library->functions[info->id] = (api_function)address;
        is_layered[info->id] = !library->soname;
    }
    __atomic_store_n(&symbol->st_value,
                     (uintptr_t)entry_for(name, info, (api_function)address) - base,
                     __ATOMIC_RELEASE);
}

static bool exports_gl(const struct loaded_object *object) {
    for (size_t i = loaded_object_symbol_count(object); i--;) {
        if (is_exported_function(&object->symbols[i]) &&
            is_gl_name(object->strings + object->symbols[i].st_name))
            return true;
    }
    return false;
}

static bool is_new(struct scan *scan) {
    return scan->object_count - scan->index++ <= scan->loads - loads_seen;
}

static int take_symbols(struct dl_phdr_info *info, size_t size, void *data) {
    struct scan *scan = data;
    struct loaded_object object;
    (void)size;
    if (!is_new(scan) || !loaded_object_open(&object, info))
        return 0;
    const char *soname = system_soname(&object);
    bool is_driver = soname || (is_layer(&object, scan) && exports_gl(&object));
    if (is_jgfx(&object)) {
        scan->is_behind_jgfx = true;
        own_start = object.start;
        own_end = object.end;
    }
    struct driver_library *library = is_driver ? record_for(&object, soname) : NULL;
    if (!library)
        return 0;
    size_t count = loaded_object_symbol_count(&object), bytes = count * sizeof *object.symbols;
    if (!loaded_object_set_writable(&object, object.symbols, bytes, true)) {
        session_report_obstacle(OBSTACLE_SEALED, program_invocation_name);
        return 0;
    }
    library->is_preloaded = !soname && is_preloaded(&object);
    library->start = object.start;
    library->end = object.end;
    for (size_t i = 0; i < count; i++)
        take_symbol(&object, &object.symbols[i], library);
    loaded_object_set_writable(&object, object.symbols, bytes, false);
    scan->has_new_driver = true;
    return 0;
}

static bool may_be_own_export(const char *name) {
    return (name[0] == 'c' && name[1] == 'u') || (name[0] == 'd' && strcmp(name, "dlsym") == 0);
}

struct variable {
    const char *name;
    uintptr_t address;
};

static int find_variable(struct dl_phdr_info *info, size_t size, void *data) {
    struct variable *variable = data;
    struct loaded_object object;
    (void)size;
    if (loaded_object_open(&object, info))
        variable->address = loaded_object_find_variable(&object, variable->name);
    return variable->address != 0;
}

/* Loaders of CUDA, such as cuew, keep its functions in variables of the same names, for which the
 * dynamic loader has taken jgfx's functions. */
static uintptr_t variable_for(const struct loaded_object *object, const char *name,
                              uintptr_t held) {
    struct variable variable = {name, loaded_object_find_variable(object, name)};
    if (!variable.address)
        dl_iterate_phdr(find_variable, &variable);
    return variable.address ? variable.address : held;
}

static uintptr_t address_for(const struct loaded_object *object, struct import import,
                             uintptr_t held) {
    bool is_own = held >= own_start && held < own_end;
    if (is_gl_name(import.name))
        return loader_library_at(held)
                   ? (uintptr_t)entry_for(import.name, call_find(import.name), (api_function)held)
                   : held;
    if (import.is_variable)
        return is_own ? variable_for(object, import.name, held) : held;
    if (!held || import.is_defined_here)
        return held;
    /* A program that probes for CUDA must not find jgfx in its place. */
    if (import.is_weak && import.name[0] == 'c' && !has_cuda)
        return is_own ? 0 : held;
    /* A library that is opened with RTLD_DEEPBIND, or in another namespace, would pass these by. */
    for (size_t i = 0; i < own_export_count; i++) {
        if (strcmp(import.name, own_exports[i].name) == 0)
            return own_exports[i].address;
    }
    return held;
}

static void redirect_import(const struct loaded_object *object, struct import import) {
    uintptr_t held;
    if (!is_gl_name(import.name) && !may_be_own_export(import.name))
        return;
    memcpy(&held, import.slot, sizeof held);
    uintptr_t wanted = address_for(object, import, held);
    if (wanted == held)
        return;
    if (!loaded_object_set_writable(object, import.slot, sizeof wanted, true)) {
        session_report_obstacle(OBSTACLE_SEALED, program_invocation_name);
        return;
    }
    memcpy(import.slot, &wanted, sizeof wanted);
    loaded_object_set_writable(object, import.slot, sizeof wanted, false);
}

static int redirect_imports(struct dl_phdr_info *info, size_t size, void *data) {
    struct scan *scan = data;
    struct loaded_object object;
    (void)size;
    if ((is_new(scan) || scan->has_new_driver) && loaded_object_open(&object, info) &&
        !is_jgfx(&object) && !loader_library_at(object.start))
        loaded_object_visit_imports(&object, redirect_import);
    return 0;
}

static int count_object(struct dl_phdr_info *info, size_t size, void *data) {
    struct scan *scan = data;
    (void)size;
    scan->object_count++;
    has_cuda |= strncmp(basename(info->dlpi_name), "libcuda", 7) == 0;
    return 0;
}

static int is_library(struct dl_phdr_info *info, size_t size, void *data) {
    const struct driver_library *library = data;
    struct loaded_object object;
    (void)size;
    return strcmp(info->dlpi_name, library->path) == 0 && loaded_object_open(&object, info) &&
           object.start == library->start;
}

static void forget_unloaded_libraries(void) {
    for (size_t i = 0; i < driver_library_count; i++) {
        if (dl_iterate_phdr(is_library, &driver_libraries[i]))
            continue;
        unsupported_forget_library(driver_libraries[i].start, driver_libraries[i].end);
        driver_libraries[i].end = 0;
    }
}

/* Runs inside dl_iterate_phdr, so that nothing is loaded or unloaded meanwhile. */
static int scan_if_settled(struct dl_phdr_info *info, size_t size, void *data) {
    struct scan *scan = data;
    (void)size;
    scan->is_due = info->dlpi_adds != loads_seen;
    if (!scan->is_due || info->dlpi_adds != scan->loads) {
        scan->loads = info->dlpi_adds;
        return 1;
    }
    if (info->dlpi_subs != unloads_seen)
        forget_unloaded_libraries();
    dl_iterate_phdr(count_object, scan);
    dl_iterate_phdr(take_symbols, scan);
    scan->index = 0;
    dl_iterate_phdr(redirect_imports, scan);
    loads_seen = info->dlpi_adds;
    unloads_seen = info->dlpi_subs;
    scan->is_due = false;
    return 1;
}

static void redirect_new_objects(void) {
    struct scan scan = {0};
    int saved_errno = errno;
    /* An object is listed before it is relocated. dladdr waits for another thread's dlopen. */
    for (Dl_info unused; dl_iterate_phdr(scan_if_settled, &scan), scan.is_due;)
        dladdr((void *)redirect_new_objects, &unused);
    errno = saved_errno;
}

/* glibc leaves dl_iterate_phdr's lock held in a child if another thread had it at the fork, and the
 * child's next dlopen then hangs. dlsym alone does not take that lock. */
void redirect_before_lookup(bool is_gl) {
    scans++;
    if (is_gl || !forks)
        redirect_new_objects();
    scans--;
}

/* The wait has an end, since a scan may itself be waiting for the thread that forks. */
static void before_fork(void) {
    int saved_errno = errno;
    forks++;
    for (int i = 0; scans > 0 && i < MAX_FORK_WAIT_MS; i++)
        usleep(1000);
    errno = saved_errno;
}

static void after_fork_in_parent(void) {
    forks--;
}

static void after_fork_in_child(void) {
    scans = 0;
}

/* The start-up code of every shared object calls this, if anything defines it, once all that came
 * with the object is relocated and before its constructors run. A wrapper of dlopen would be too
 * late, and would lose the caller's RUNPATH. A program that is built with -pg has its own, which
 * leaves the work to this library's constructor and to dlsym. */
__attribute__((visibility("default"))) void __gmon_start__(void); /* NOLINT */

RUNS_EARLY void __gmon_start__(void) { /* NOLINT */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
    if (redirect_has_started)
#else
    /* It is set once the C library is ready. */
    if (redirect_has_started || environ)
#endif
        redirect_new_objects();
}

static int list_own_exports(struct dl_phdr_info *info, size_t size, void *program) {
    struct loaded_object object;
    (void)size;
    if (!loaded_object_open(&object, info) || !is_jgfx(&object))
        return 0;
    for (size_t i = loaded_object_symbol_count(&object); i--;) {
        struct own_export own = {object.strings + object.symbols[i].st_name,
                                 info->dlpi_addr + object.symbols[i].st_value};
        /* Another tool that is ahead of jgfx keeps its place. */
        if (is_exported_function(&object.symbols[i]) && may_be_own_export(own.name) &&
            own_export_count < COUNT_OF(own_exports) &&
            (!program || (uintptr_t)loader_dlsym(program, own.name) == own.address))
            own_exports[own_export_count++] = own;
    }
    return 1;
}

__attribute__((constructor)) static void start_redirecting(void) {
    Dl_info unused;
    struct link_map *own = NULL;
    Lmid_t space = LM_ID_BASE;
    if (dladdr1((void *)start_redirecting, &unused, (void **)&own, RTLD_DL_LINKMAP))
        dlinfo(own, RTLD_DI_LMID, &space);
    dl_iterate_phdr(list_own_exports, space == LM_ID_BASE ? dlopen(NULL, RTLD_LAZY) : NULL);
    /* What was there before jgfx came into a namespace has yet to be given its dlsym. */
    if (space != LM_ID_BASE)
        loads_seen = 0;
    pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child);
    redirect_has_started = true;
    redirect_new_objects();
}
