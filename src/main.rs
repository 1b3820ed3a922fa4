//! The `deskhand` command.

fn main() -> std::process::ExitCode {
    deskhand::desk::host(deskhand::cli::main)
}
