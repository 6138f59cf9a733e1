/* The functions that a program calls. Each is one jump through dispatch_targets, which holds the
 * driver's own function while jgfx has no interest in the call. */

    .macro FUNCTION name
    .globl \name
    .type \name, %function
\name:
    .endm

    .macro ENTRY name, index
    .p2align 4
    .hidden entry_\name
    FUNCTION entry_\name
#if defined(__x86_64__)
    jmp *dispatch_targets + 8 * \index(%rip)
#elif defined(__aarch64__)
    adrp x16, dispatch_targets + 8 * \index
    ldr x16, [x16, #:lo12:dispatch_targets + 8 * \index]
    br x16
#else
#error "jgfx captures on x86-64 and aarch64"
#endif
    .endm

    .text
#include "entries.inc"

/* glibc resolves RTLD_NEXT and RTLD_DEFAULT from dlsym's return address, so the real dlsym must be
 * reached by a jump. lookup_route says where to jump. */
    .p2align 4
    FUNCTION dlsym
    .cfi_startproc
#if defined(__x86_64__)
    sub $24, %rsp
    .cfi_adjust_cfa_offset 24
    mov %rdi, (%rsp)
    mov %rsi, 8(%rsp)
    mov 24(%rsp), %rdx
    call lookup_route
    mov (%rsp), %rdi
    mov 8(%rsp), %rsi
    add $24, %rsp
    .cfi_adjust_cfa_offset -24
    jmp *%rax
#else
    stp x29, x30, [sp, #-32]!
    .cfi_adjust_cfa_offset 32
    .cfi_rel_offset x30, 8
    stp x0, x1, [sp, #16]
    mov x2, x30
    bl lookup_route
    mov x16, x0
    ldp x0, x1, [sp, #16]
    ldp x29, x30, [sp], #32
    .cfi_adjust_cfa_offset -32
    .cfi_restore x30
    br x16
#endif
    .cfi_endproc

    .section .note.GNU-stack, "", %progbits
