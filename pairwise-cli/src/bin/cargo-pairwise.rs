//! The `cargo pairwise` command.

fn main() -> std::process::ExitCode {
    pairwise_cli::cargo::main()
}
