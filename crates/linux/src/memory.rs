//! Keeps a server that has taken screenshots or read long pages as small as one that has not.

/// Left to itself, glibc raises this threshold to the largest block that it has seen freed, and
/// from then on keeps a screen's worth of pixels for each thread.
#[allow(unsafe_code, reason = "the allocator's options have no safe interface")]
pub fn give_back_large_blocks() {
    #[cfg(target_env = "gnu")]
    // SAFETY: it takes two plain numbers, and locks the allocator while it sets the option.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 256 * 1024);
    }
}

/// Returns freed pages to the system, which glibc by itself does only at the top of its heap.
#[allow(unsafe_code, reason = "the allocator's upkeep has no safe interface")]
pub fn give_back_free_memory() {
    #[cfg(target_env = "gnu")]
    // SAFETY: it takes a plain number, locks each arena in turn, and touches only what is free.
    unsafe {
        libc::malloc_trim(0);
    }
}
