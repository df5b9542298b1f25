//! The `items` program. The Python package runs the same library.

fn main() -> std::process::ExitCode {
    item_cli::run(std::env::args_os()).into()
}
