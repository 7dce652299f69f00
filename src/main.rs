fn main() -> std::process::ExitCode {
    repo_audit::cli::main()
}
