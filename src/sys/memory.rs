//! How the process gets its memory.

/// The GNU C library asks the system for a few pages at a time and soon hands them back, which costs an audit 4% of its time.
pub fn take_in_larger_steps() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    for (setting, bytes) in [
        (libc::M_TOP_PAD, 4 << 20),
        (libc::M_MMAP_THRESHOLD, 8 << 20),
        (libc::M_TRIM_THRESHOLD, 32 << 20),
    ] {
        // SAFETY: it takes two numbers, and no other thread has started.
        unsafe { libc::mallopt(setting, bytes) };
    }
}
