//! How the process gets its memory. With the GNU C library's defaults, page faults take a tenth of an audit.

const HUGE_PAGE: usize = 2 << 20;
/// Each holds at least one huge page, which on many cores would add up.
const WORKERS_WITH_HUGE_PAGES: usize = 8;

/// To be called first in `main`.
pub fn prepare() {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    for (setting, value) in [
        (libc::M_TOP_PAD, 4 << 20),
        (libc::M_MMAP_THRESHOLD, 8 << 20),
        (libc::M_TRIM_THRESHOLD, 32 << 20),
        // The main thread's heap and one for each worker. Later threads share those, whose pages are there already.
        (libc::M_ARENA_MAX, cores as libc::c_int + 1),
        // Small blocks are merged as they are freed, which keeps the heap compact.
        (libc::M_MXFAST, 0),
    ] {
        // SAFETY: it takes two numbers, and no other thread has started.
        unsafe { libc::mallopt(setting, value) };
    }
    let workers = rayon::ThreadPoolBuilder::new().start_handler(|worker| {
        if worker < WORKERS_WITH_HUGE_PAGES {
            steer_to_huge_pages();
        }
    });
    // It fails only where no thread can start, and then `--help` should still answer.
    let _ = workers.build_global();
}

/// Where the system gives huge pages on request, this thread's next few megabytes come in them.
fn steer_to_huge_pages() {
    let mut block: Vec<u8> = Vec::with_capacity(3 * HUGE_PAGE);
    let skipped = block.as_ptr().align_offset(HUGE_PAGE);
    let aligned = &mut block.spare_capacity_mut()[skipped..];
    // SAFETY: the range is the block's own, and the advice changes no content.
    unsafe {
        libc::madvise(
            aligned.as_mut_ptr().cast(),
            aligned.len(),
            libc::MADV_HUGEPAGE,
        )
    };
    // The advice outlives the block, and holds for what is put in its place.
    drop(block);
    // The heap starts in small pages. This takes those up, and never touches them.
    std::hint::black_box(Vec::<u8>::with_capacity(HUGE_PAGE).leak());
}
