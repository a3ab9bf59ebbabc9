//! The program for people.

fn main() -> std::process::ExitCode {
    pentad::run_cli()
}
