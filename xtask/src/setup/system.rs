//! Programs that come from the system's package manager: apt, or Homebrew on macOS.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, bail};

use crate::process::{Run, command, find_program};

/// A program and the packages that provide it.
pub struct Program {
    /// Names on the `PATH`, or absolute paths, in order of preference.
    pub names: &'static [&'static str],
    pub apt: &'static [&'static str],
    pub brew: &'static [&'static str],
}

pub const CHROMIUM: Program = Program {
    names: &[
        "chromium",
        "chromium-browser",
        "google-chrome",
        "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    ],
    apt: &["chromium"],
    brew: &["google-chrome"],
};

pub const CHROMEDRIVER: Program = Program {
    names: &["chromedriver"],
    apt: &["chromium-driver"],
    brew: &["chromedriver"],
};

pub const FIREFOX: Program = Program {
    names: &[
        "firefox-esr",
        "firefox",
        "/Applications/Firefox.app/Contents/MacOS/firefox",
    ],
    apt: &["firefox-esr"],
    brew: &["firefox"],
};

pub const NPM: Program = Program {
    names: &["npm"],
    apt: &["nodejs", "npm"],
    brew: &["node"],
};

pub const PYTHON: Program = Program {
    names: &["python3"],
    apt: &["python3", "python3-venv"],
    brew: &["python"],
};

/// The `mpi` crate's build reads Open MPI's headers through libclang.
const MPI: Program = Program {
    names: &["mpicc"],
    apt: &["openmpi-bin", "libopenmpi-dev", "libclang-dev"],
    brew: &["open-mpi"],
};

/// Installs what the `mpi` feature needs to build and run.
pub fn set_up_mpi() -> Result<()> {
    // libclang is no program, so the PATH cannot show that it is missing.
    let packages = command("dpkg").arg("--status").args(MPI.apt).output();
    if packages.is_ok_and(|query| !query.status.success()) {
        MPI.install()?;
    }
    MPI.find_or_install().map(drop)
}

impl Program {
    /// The program's path, after installing it if it is missing.
    pub fn find_or_install(&self) -> Result<PathBuf> {
        if find_program(self.names).is_none() {
            self.install()?;
        }
        find_program(self.names).with_context(|| self.advice())
    }

    /// Installs its packages, through `sudo` where that is needed.
    pub fn install(&self) -> Result<()> {
        let installed = if find_program(&["apt-get"]).is_some() {
            apt(self.apt)
        } else if find_program(&["brew"]).is_some() {
            command("brew").arg("install").args(self.brew).run()
        } else {
            bail!(self.advice());
        };
        installed.with_context(|| self.advice())
    }

    fn advice(&self) -> String {
        let (name, packages) = (self.names[0], self.apt.join(" "));
        format!("{name} is needed: install it (on Debian, `apt install {packages}`) and try again")
    }
}

fn apt(packages: &[&str]) -> Result<()> {
    apt_get()?.arg("update").run()?;
    apt_get()?
        .args(["install", "--yes", "--no-install-recommends"])
        .args(packages)
        .run()
}

fn apt_get() -> Result<Command> {
    let is_root = command("id").arg("-u").read()? == "0";
    let mut apt_get = command(if is_root { "env" } else { "sudo" });
    apt_get.args(["DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]);
    Ok(apt_get)
}
