//! The folder that a run writes to. Each file in it is whole or absent, whenever the run is killed.

use std::fs::{self, File, TryLockError};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use crate::config::Config;

/// Marks a folder as a run's, and is locked while one uses it.
const LOCK: &str = ".restyle-run";
const CONFIG: &str = "config.toml";
/// Ends the name of a file that is still being written.
const UNFINISHED: &str = "partial";

#[derive(Debug)]
pub struct RunFolder {
    path: PathBuf,
    /// Held by the one process that may write.
    lock: Option<File>,
}

impl RunFolder {
    /// The folder at `path`, for reading.
    pub fn at(path: &Path) -> RunFolder {
        RunFolder {
            path: path.to_owned(),
            lock: None,
        }
    }

    /// Refuses a folder whose contents this run would overwrite.
    pub fn check(&self, resume: bool) -> Result<()> {
        let shown = self.path.display();
        if !self.path.exists() {
            return Ok(());
        }
        let mut entries = fs::read_dir(&self.path)
            .with_context(|| format!("cannot use {shown} as the run's folder"))?;
        match (self.path.join(LOCK).exists(), resume) {
            (true, true) => {}
            (true, false) => bail!(
                "{shown} already holds a run; add --resume to go on with it, or choose another --out"
            ),
            (false, _) => ensure!(
                entries.next().is_none(),
                "{shown} is not empty and holds no run; choose another --out"
            ),
        }
        Ok(())
    }

    /// Creates the folder if need be, and takes the sole right to write to it.
    pub fn claim(&mut self) -> Result<()> {
        let shown = self.path.display();
        let lock = fs::create_dir_all(&self.path).and_then(|()| File::create(self.path.join(LOCK)));
        let lock =
            lock.with_context(|| format!("cannot write to {shown}; choose another --out"))?;
        // A file system without locks, as on some clusters, is no reason not to train.
        if matches!(lock.try_lock(), Err(TryLockError::WouldBlock)) {
            bail!("another run is using {shown}; stop it, or choose another --out");
        }
        self.lock = Some(lock);
        // Past a file size limit a write then fails as on a full disk, where the signal would end the process.
        #[cfg(unix)]
        signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Default::default())?;
        Ok(())
    }

    /// Whether this process has claimed the folder.
    pub fn is_mine(&self) -> bool {
        self.lock.is_some()
    }

    pub fn join(&self, name: &str) -> PathBuf {
        self.path.join(name)
    }

    /// The file with the settings that the run was started with, if it got that far.
    pub fn saved_config(&self) -> Option<PathBuf> {
        Some(self.join(CONFIG)).filter(|path| path.exists())
    }

    pub fn save_config(&self, config: &Config) -> Result<()> {
        self.write(CONFIG, config.to_toml()?.as_bytes())
    }

    /// Replaces the file `name` in one step. If that fails, the old file stays.
    pub fn write(&self, name: &str, bytes: &[u8]) -> Result<()> {
        let path = self.join(name);
        let unfinished = path.with_added_extension(UNFINISHED);
        let written = File::create(&unfinished).and_then(|mut file| {
            file.write_all(bytes)?;
            file.sync_all()?;
            fs::rename(&unfinished, &path)
        });
        if written.is_err() {
            // Gives the space back; the error that matters is the first.
            let _ = fs::remove_file(&unfinished);
        }
        written.with_context(|| {
            format!(
                "cannot write {}; if the disk is full, free some space and add --resume",
                path.display()
            )
        })
    }
}
