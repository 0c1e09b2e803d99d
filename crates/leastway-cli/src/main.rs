//! The `leastway` command.

fn main() -> std::process::ExitCode {
    leastway_cli::run(std::env::args_os()).into()
}
