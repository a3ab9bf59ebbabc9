//! The program for managers and scripts.

fn main() -> std::process::ExitCode {
    pentad::run_protocol()
}
