//! `cargo xtask`: sets up the tools that a task needs, then runs it.

mod bench;
mod cuda;
mod dist;
mod npm;
mod process;
mod serve;
mod setup;
mod site;
mod test;

use anyhow::Result;
use clap::Parser;

/// Sets up what is missing, then builds, tests or measures restyle.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Build the editor and serve it on 127.0.0.1
    Demo {
        /// The port to listen on; 0 takes any free one
        #[arg(long, default_value_t = 8080)]
        port: u16,
    },
    /// Build the editor: its code in web/dist, and with the shipped packs in target/site
    Site,
    /// Build the npm package and pack it in target/npm
    Npm,
    /// Build the release archive in target/dist
    Dist,
    /// Run every check, or the ones named
    Test {
        steps: Vec<test::Step>,
        /// Run the trainer's tests on a GPU instead
        #[arg(long, conflicts_with = "steps")]
        cuda: bool,
    },
    /// Check or bundle the CUDA build
    #[command(subcommand)]
    Cuda(cuda::Task),
    /// Measure restyle beside another engine
    #[command(subcommand)]
    Bench(bench::Benchmark),
}

fn main() -> Result<()> {
    match Task::parse() {
        Task::Demo { port } => serve::serve(&site::build()?, port),
        Task::Site => site::build().map(|site| println!("{}", site.display())),
        Task::Npm => {
            npm::pack(&site::build_code()?).map(|tarball| println!("{}", tarball.display()))
        }
        Task::Dist => dist::build().map(|archive| println!("{}", archive.display())),
        Task::Test { cuda: true, .. } => cuda::test(),
        Task::Test { steps, .. } => test::run(&steps),
        Task::Cuda(task) => cuda::run(task),
        Task::Bench(benchmark) => bench::run(benchmark),
    }
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    #[test]
    fn every_task_has_a_sound_command_line() {
        Task::command().debug_assert();
    }
}
