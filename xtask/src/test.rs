//! `cargo xtask test`: every check of the workspace, the quick ones first.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result};
use clap::ValueEnum;

use crate::process::{Background, Run, command};
use crate::setup::wasm::{PROFILE, TARGET, Toolchain};
use crate::setup::{node, python, system};
use crate::{npm, site};

/// Selecting both crates gives their dependencies the features that the page's build gives them.
const WASM_CRATES: [&str; 4] = ["--package", "restyle-core", "--package", "restyle-web"];
const DENY_WARNINGS: [&str; 4] = ["--all-targets", "--", "-D", "warnings"];

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum Step {
    /// rustfmt
    Format,
    /// ruff and mypy
    Python,
    /// eslint and tsc
    Typescript,
    /// The tests of restyle-core in Node and in headless Chromium
    Wasm,
    /// The native tests
    Native,
    /// Training on two ranks under mpirun
    Ranks,
    /// clippy on all targets, native and wasm
    Clippy,
    /// The real page in Chromium and Firefox, and the npm package in Node and Vite
    Browser,
}

/// Runs the steps chosen, or all of them, and stops at the first that fails.
pub fn run(chosen: &[Step]) -> Result<()> {
    if !chosen.is_empty() {
        return run_steps(chosen, &site::build);
    }
    // The first steps wait for downloads, so the longest build runs behind them. The native step
    // takes it over, and shows any error. It begins with what the core needs, since the command
    // embeds the editor and would otherwise be built twice.
    let core = Background::start(native_tests().args(["--no-run", "--test", "allocations"]))?;
    let site = site::build()?;
    core.finish()?;
    let _rest = Background::start(native_tests().arg("--no-run"))?;
    run_steps(Step::value_variants(), &|| Ok(site.clone()))
}

fn run_steps(steps: &[Step], site: &dyn Fn() -> Result<PathBuf>) -> Result<()> {
    let mut summary = String::new();
    for &step in steps {
        let name = format!("{step:?}").to_lowercase();
        let start = Instant::now();
        run_step(step, site)
            .with_context(|| format!("to repeat this step: cargo xtask test {name}"))?;
        summary += &format!("ok  {name:<10} {:>4} s\n", start.elapsed().as_secs());
    }
    print!("{summary}");
    Ok(())
}

fn run_step(step: Step, site: &dyn Fn() -> Result<PathBuf>) -> Result<()> {
    match step {
        Step::Format => command("cargo").args(["fmt", "--all", "--check"]).run(),
        Step::Python => lint_python(),
        Step::Native => native_tests().run(),
        Step::Ranks => rank_tests(),
        Step::Clippy => clippy(),
        Step::Wasm => wasm_tests(),
        Step::Typescript => lint_typescript(),
        Step::Browser => browser_tests(&site()?),
    }
}

fn native_tests() -> Command {
    let mut cargo = command("cargo");
    cargo.args(["test", "--release", "--workspace"]);
    cargo
}

fn lint_python() -> Result<()> {
    let python = python::with(&["ruff==0.17.8", "mypy==2.5.0"])?;
    command(&python).args(["-m", "ruff", "check"]).run()?;
    command(&python)
        .args(["-m", "ruff", "format", "--check"])
        .run()?;
    // Scripts import their neighbours by name, so each folder is a program of its own.
    let files = command("git").args(["ls-files", "*.py"]).read()?;
    let mut folders = BTreeMap::<_, Vec<_>>::new();
    for file in files.lines().map(Path::new) {
        folders.entry(file.parent()).or_default().push(file);
    }
    folders
        .values()
        .try_for_each(|files| command(&python).args(["-m", "mypy"]).args(files).run())
}

fn rank_tests() -> Result<()> {
    system::set_up_mpi()?;
    // The feature builds the command anew, and these toy runs do not repay optimizing it.
    native_tests()
        .args(["--config", "profile.release.package.restyle.opt-level=0"])
        .args(["--test", "cli", "--features", "restyle/mpi", "ranks::"])
        .run()
}

fn clippy() -> Result<()> {
    command("cargo")
        .args(["clippy", "--release", "--workspace"])
        .args(DENY_WARNINGS)
        .run()?;
    Toolchain::set_up()?
        .command("cargo")
        .args(["clippy", "--profile", PROFILE, "--target", TARGET])
        .args(WASM_CRATES)
        .args(DENY_WARNINGS)
        .run()
}

fn wasm_tests() -> Result<()> {
    system::NPM.find_or_install()?;
    system::CHROMIUM.find_or_install()?;
    let chromedriver = system::CHROMEDRIVER.find_or_install()?;
    let chromedriver = chromedriver.to_string_lossy();
    let chromium = ["--headless", "--chrome", "--chromedriver", &chromedriver];
    let toolchain = Toolchain::set_up()?;
    // The variable moves tests that name no host of their own from Node to the browser.
    let in_browser = [("WASM_BINDGEN_USE_BROWSER", "1")];
    for (host, variables) in [(&["--node"][..], &[][..]), (&chromium, &in_browser)] {
        toolchain
            .wasm_pack()?
            .envs(variables.iter().copied())
            .args(["test", "--mode", "no-install"])
            .args(host)
            .args(["shared", "--profile", PROFILE, "--lib"])
            .args(WASM_CRATES)
            .run()?;
    }
    Ok(())
}

fn lint_typescript() -> Result<()> {
    node::tool("tsc")?.run()?;
    node::tool("eslint")?.args(["--max-warnings", "0"]).run()
}

fn browser_tests(site: &Path) -> Result<()> {
    let tarball = npm::pack(site)?;
    // The tests compare the page with the command. `cargo build` would choose other features, and build anew.
    native_tests().args(["--no-run", "--test", "cli"]).run()?;
    node::tool("playwright")?
        .env("NPM_TARBALL", tarball)
        .env("CHROMIUM", system::CHROMIUM.find_or_install()?)
        .env("FIREFOX", system::FIREFOX.find_or_install()?)
        .args(["test", "--config", "tests/browser"])
        .run()
}
