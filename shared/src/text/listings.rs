//! Tells a line of code, a command or a log entry from prose, where it was pasted without a fence.

use super::english::is_function_word;

/// How many of a log entry's first fields may hold its time and its level.
const LOG_HEAD: usize = 5;

/// Whether `line`, without its indentation and Markdown markers, is surely none of the writer's prose.
pub(super) fn is_listing(line: &str) -> bool {
    is_command(line) || is_statement(line) || is_log_entry(line)
}

/// Whether `line` reads as what a command printed, given that it follows one.
#[rustfmt::skip]
pub(super) fn is_report(line: &str) -> bool {
    let is_kind = |kind: &str| {
        matches!(kind, "error" | "fatal" | "warning" | "hint" | "remote" | "bash" | "zsh")
            || !kind.contains(' ') && (kind.ends_with("Error") || kind.ends_with("Exception"))
    };
    line.split_once(": ").is_some_and(|(kind, _)| is_kind(kind))
}

/// Programs whose names no sentence opens with as a verb.
#[rustfmt::skip]
fn is_program(word: &str) -> bool {
    matches!(word, "apt" | "apt-get" | "aws" | "brew" | "cargo" | "cd" | "chmod" | "conda" | "cp" | "curl" | "diff" | "docker"
        | "gcloud" | "git" | "grep" | "kubectl" | "ls" | "mkdir" | "mv" | "node" | "npm" | "npx" | "pip" | "pip3" | "pnpm"
        | "python" | "python3" | "rm" | "scp" | "ssh" | "sudo" | "systemctl" | "tar" | "wget" | "yarn")
}

#[rustfmt::skip]
fn is_subcommand(word: &str) -> bool {
    matches!(word, "add" | "apply" | "build" | "checkout" | "clone" | "commit" | "compose" | "fetch" | "get" | "init"
        | "install" | "log" | "merge" | "pull" | "push" | "rebase" | "reset" | "restart" | "run" | "start" | "stash"
        | "status" | "test" | "uninstall" | "update" | "upgrade")
}

fn is_command(line: &str) -> bool {
    let is_run = |word: &str| is_program(word) || word.starts_with("./");
    if let Some(typed) = line.strip_prefix("$ ") {
        return typed.split(' ').next().is_some_and(is_run);
    }
    let Some((_, arguments)) = line.split_once(' ').filter(|(first, _)| is_run(first)) else {
        return false;
    };
    let is_flag = |word: &str| {
        let name = word.trim_start_matches('-');
        word.starts_with('-') && name.starts_with(char::is_alphabetic)
    };
    // As in "git push is broken" and "npm install failed".
    let is_prose = |word: &str| {
        is_function_word(word)
            || ["ed", "ing", "n't", ",", "?", "!"]
                .iter()
                .any(|end| word.ends_with(end))
    };
    let unquoted = arguments.split('"').next().unwrap_or_default();
    let first = unquoted.split(' ').next().unwrap_or_default();
    let is_call = is_subcommand(first)
        || is_program(first)
        || first.contains(['/', '@'])
        || first.trim_end_matches('.').contains('.')
        || line.starts_with("cd ") && first == arguments
        || unquoted
            .split(' ')
            .any(|word| is_flag(word) || word == "&&");
    is_call && !unquoted.split(' ').any(is_prose)
}

fn is_statement(line: &str) -> bool {
    let has_call = || {
        let is_call = |(at, _): (usize, &str)| {
            line[..at].ends_with(|c: char| c.is_ascii_alphanumeric())
                && !line[at..].starts_with("(s)")
        };
        line.match_indices('(').any(is_call)
    };
    let mut words = line.split(' ');
    match (words.next(), words.next(), words.next()) {
        (Some("def" | "class"), Some(name), _) if name.contains('(') => line.ends_with(':'),
        (Some("from"), _, Some("import")) => words.count() == 1,
        _ if line.starts_with('}') && line.chars().all(|c| "})];,".contains(c)) => true,
        _ if line.ends_with(';') => {
            line.contains(" = ") || line.contains(" == ") || line.ends_with(");") && has_call()
        }
        _ => line.ends_with(" {") || line == "Traceback (most recent call last):",
    }
}

fn is_log_entry(line: &str) -> bool {
    let is_level = |field: &str| {
        matches!(
            field.trim_matches(['[', ']', ':']),
            "DEBUG" | "INFO" | "WARN" | "WARNING" | "ERROR" | "FATAL"
        )
    };
    let is_time = |field: &str| {
        field.contains(':')
            && field
                .trim_start_matches('[')
                .starts_with(|c: char| c.is_ascii_digit())
    };
    let mut head = line.split_whitespace().take(LOG_HEAD);
    head.any(is_time) && head.next().is_some_and(is_level)
}

#[cfg(test)]
mod tests {
    use super::is_listing;

    #[test]
    fn code_commands_and_log_entries_are_listings() {
        for line in [
            "$ git status",
            "npm install --save-dev left-pad",
            "git commit -m \"it's a fix\"",
            "sudo apt-get install vim",
            "cd app && ls",
            "cd app",
            "python3 run.py",
            "./deploy.sh --all",
            "for (int i = 0; i < n; i++) {",
            "print(i);",
            "select id from users where id = 3;",
            "});",
            "def area(a, b):",
            "from os import path",
            "2027-01-04 10:02:11 ERROR db: can't connect",
            "[10:02:11] [WARN] it's full",
        ] {
            assert!(is_listing(line), "{line}");
        }
    }

    #[test]
    fn prose_about_them_is_none() {
        for line in [
            "git push is broken",
            "npm install failed",
            "npm sucks",
            "docker won't start",
            "git push -f? never",
            "cd player broke",
            "yarn store. nice staff",
            "$ 5 for a soda",
            "def going (maybe):",
            "from China import duties rose",
            "to the named person(s);",
            "as we agreed (in May);",
            "10:02 sam: ERROR again",
            "{name}",
        ] {
            assert!(!is_listing(line), "{line}");
        }
    }
}
