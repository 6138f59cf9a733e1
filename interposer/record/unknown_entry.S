/* Entries for functions whose signatures jgfx does not know. They touch no argument. */
#include "interposer/record/unsupported.h"

    .text
    .balign UNKNOWN_ENTRY_SIZE
    .globl unknown_entries
    .hidden unknown_entries
unknown_entries:
    .set index, 0
    .rept UNKNOWN_ENTRY_COUNT
#if defined(__x86_64__)
    movb $1, unknown_called + index(%rip)
    jmp *unknown_targets + 8 * index(%rip)
#else
    adrp x16, unknown_called + index
    mov w17, #1
    strb w17, [x16, #:lo12:unknown_called + index]
    adrp x16, unknown_targets + 8 * index
    ldr x16, [x16, #:lo12:unknown_targets + 8 * index]
    br x16
#endif
    .balign UNKNOWN_ENTRY_SIZE
    .set index, index + 1
    .endr

    .section .note.GNU-stack, "", %progbits
