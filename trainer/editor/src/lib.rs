//! The editor as `cargo xtask site` last built it, so that building the command needs no wasm tools.

/// Each file's name and contents. Empty if the editor has not been built.
pub static FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/files.rs"));
