# Reads readelf's list of one glibc library, and writes LIBRARY.s and LIBRARY.map: each symbol at its
# last version up to 2.`newest`.

# Where a function of today's libc lived before glibc 2.34.
function old_home(name) {
    if (name ~ /^(_*pthread_|sem_)/)
        return "libpthread.so.0"
    if (name ~ /^dl(open|mopen|close|sym|vsym|error|addr1?|info)$/)
        return "libdl.so.2"
    if (name ~ /^(timer_|shm_|mq_|aio_|lio_)/)
        return "librt.so.1"
    if (name ~ /^(openpty|forkpty|login_tty)$/)
        return "libutil.so.1"
    return library
}

$7 != "UND" && $7 != "ABS" && split($8, parts, /@+GLIBC_2\./) == 2 {
    name = parts[1]
    minor = parts[2] + 0
    if (minor <= newest + 0 && minor > minors[name]) {
        minors[name] = minor
        kinds[name] = $4 == "OBJECT" ? "object" : "function"
        sizes[name] = $3
    }
}

END {
    for (name in kinds) {
        home = old_home(name)
        printf("%s\n.globl %s\n.type %s, %%%s\n%s: .zero 8\n.size %s, %s\n",
               kinds[name] == "object" ? ".data" : ".text", name, name, kinds[name], name, name,
               sizes[name]) > (home ".s")
        # Those that moved get no version, since a version also names the file to look in.
        if (home == library)
            members[minors[name]] = members[minors[name]] " " name ";"
    }
    for (minor in members)
        print "GLIBC_2." minor " { global:" members[minor] " };" > (library ".map")
}
