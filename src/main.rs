//! The `deskhand` command.

fn main() -> std::process::ExitCode {
    deskhand::lazy_desktop::host(deskhand::cli::main)
}
