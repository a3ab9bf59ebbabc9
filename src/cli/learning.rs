//! The learning commands.

#[derive(clap::Subcommand)]
pub(super) enum Command {}

impl Command {
    pub fn run(self) -> anyhow::Result<()> {
        match self {}
    }
}
