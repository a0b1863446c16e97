//! The `pseudotonga` binary.

fn main() -> std::process::ExitCode {
    pseudotonga::cli::run(std::env::args_os())
}
