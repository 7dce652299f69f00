/// An audit makes many small strings on several threads, at which the C library's allocators are slow.
#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    repo_audit::cli::main()
}
