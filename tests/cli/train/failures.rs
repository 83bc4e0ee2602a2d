//! Runs that must not start, each with its cause and nothing overwritten.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::thread;

use super::toy::{self, read, train, write_config};
use crate::support::Finish;

#[test]
fn a_used_folder_is_refused() {
    let scratch = toy::trained();
    let before = read(&scratch, "run/model.restyle");
    train(&scratch, "--config short.toml --out run --seed 1")
        .finish()
        .fails_with(1, &["run already holds a run", "--resume"]);
    assert!(read(&scratch, "run/model.restyle") == before);

    scratch.write("mine/config.toml", "mine");
    for flags in [
        "--out mine",
        "--out mine --resume",
        "--out mine/config.toml",
    ] {
        train(&scratch, &format!("--config short.toml {flags}"))
            .finish()
            .fails_with(1, &["mine"]);
        assert_eq!(read(&scratch, "mine/config.toml"), b"mine");
    }
}

#[test]
fn resuming_another_run_is_refused() {
    let scratch = toy::trained();
    let files = || {
        ["checkpoint.safetensors", "config.toml", "model.restyle"]
            .map(|name| read(&scratch, &format!("run/{name}")))
    };
    let before = files();
    scratch.write("more.txt", "we said the tea tasted bland.");
    for flags in ["--style negative=more.txt", "--seed 1"] {
        train(&scratch, &format!("--out run --resume {flags}"))
            .finish()
            .fails_with(1, &["other piles", "seed"]);
        assert!(files() == before);
    }
}

#[test]
fn a_cut_or_altered_checkpoint_is_refused() {
    let scratch = toy::trained();
    let whole = read(&scratch, "run/checkpoint.safetensors");
    let mut altered = whole.clone();
    altered[whole.len() / 2] ^= 1;
    for bytes in [&whole[..whole.len() - 1], &altered, &[]] {
        scratch.write("run/checkpoint.safetensors", bytes);
        train(&scratch, "--out run --resume")
            .finish()
            .fails_with(1, &["checkpoint.safetensors is damaged"]);
    }
}

/// A stand-in for the hub on this machine, which refuses every request. Returns its URL.
fn refusing_hub() -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            BufReader::new(&stream)
                .lines()
                .map_while(Result::ok)
                .find(String::is_empty);
            stream
                .write_all(
                    b"HTTP/1.1 403 Forbidden\r\nContent-Length: 0\r\nConnection: close\r\n\r\n",
                )
                .ok();
        }
    });
    url
}

#[test]
fn a_failed_download_names_the_way_out_and_writes_nothing() {
    let scratch = toy::folder();
    let fail = |flags| {
        train(&scratch, flags)
            .env_clear()
            .env("HF_ENDPOINT", refusing_hub())
            .env("HF_HOME", scratch.path("hub"))
            .finish()
            .fails_with(1, &["could not be downloaded", "--base"]);
    };
    fail("--out run");
    assert!(!scratch.path("run").exists());

    // Once its folder has gone, the name `base` can only be the hub's.
    train(&scratch, "--config short.toml --out run")
        .finish()
        .success();
    let before = read(&scratch, "run/checkpoint.safetensors");
    std::fs::remove_dir_all(scratch.path("base")).unwrap();
    fail("--out run --resume");
    assert!(read(&scratch, "run/checkpoint.safetensors") == before);
}

#[test]
fn a_bad_base_is_refused() {
    let scratch = toy::folder();
    scratch.write("cut.restyle", "not a pack");
    scratch.write("bare/notes.txt", "");
    for (base, cause) in [
        ("cut.restyle", "damaged"),
        ("bare", "no config.json"),
        ("./gone", "no such file"),
    ] {
        train(&scratch, &format!("--out run --base {base}"))
            .finish()
            .fails_with(1, &[base, cause]);
        assert!(!scratch.path("run").exists());
    }
}

#[test]
fn bad_settings_are_refused_by_name() {
    let scratch = toy::folder();
    for (settings, cause) in [
        ("[learn", "line 2"),
        ("[learn]\nrat = 0.1", "unknown field `rat`"),
        ("[learn]\nbatch = \"many\"", "line 3"),
        ("[learn]\nbatch = 0", "learn.batch"),
        ("[learn]\nrate = nan", "learn.rate"),
        ("[learn]\ndropout = 1.0", "learn.dropout"),
        ("[model]\nbits = 3", "model.bits"),
        ("[model]\ndecoder_layers = 0", "model.decoder_layers"),
        ("[steps]\ninfill = -1", "line 3"),
        ("minutes = inf", "minutes"),
    ] {
        write_config(&scratch, "bad.toml", settings);
        train(&scratch, "--config bad.toml --out run")
            .finish()
            .fails_with(1, &[cause]);
    }
    train(&scratch, "--config gone.toml --out run")
        .finish()
        .fails_with(1, &["gone.toml"]);
    for (flags, cause) in [
        ("--minutes 0", "--minutes"),
        ("--recipe magic", "refine"),
        ("--style nameless.txt", "NAME=PATH"),
    ] {
        train(&scratch, &format!("--config short.toml --out run {flags}"))
            .finish()
            .fails_with(2, &[cause]);
    }
    assert!(!scratch.path("run").exists());
}
