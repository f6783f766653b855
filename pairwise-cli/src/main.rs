//! The `pairwise` command.

fn main() -> std::process::ExitCode {
    pairwise_cli::main()
}
