//! What all subcommands share: usage errors, completions and closed pipes.

use clap::CommandFactory;

use crate::support::{Finish, restyle};

#[test]
fn a_usage_error_exits_2() {
    restyle(["frobnicate"])
        .finish()
        .fails_with(2, &["frobnicate", "Usage"]);
}

#[test]
fn completions_name_every_subcommand() {
    for shell in ["bash", "zsh", "fish"] {
        let script = restyle(["completions", shell]).finish().success();
        for command in restyle::cli::Cli::command().get_subcommands() {
            assert!(script.contains(command.get_name()), "{shell}: {command}");
        }
    }
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = restyle(["completions", "bash"])
        .stdout(writer)
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(0));
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
}
