//! Word lists, and the spelling and names that a pack mends by them.

use super::toy::{self, SHORT_STEPS, pack, pile, rewritten, train, write_config};
use crate::support::{Finish, Scratch};

const TIDYING: &str =
    "train --pairs hasty:neat=pairs.tsv --directions hasty:neat --config meek.toml --device cpu";

/// A folder with pairs that differ in their capitals, and a config whose generator is never followed.
fn folder() -> Scratch {
    let scratch = toy::folder();
    let pile = pile(&scratch, "negative");
    let row = |line: &str| format!("{line}\t{}{}\n", line[..1].to_uppercase(), &line[1..]);
    scratch.write("pairs.tsv", pile.lines().map(row).collect::<String>());
    let settings = format!("{SHORT_STEPS}[paired]\naccept = 1e6\n");
    write_config(&scratch, "meek.toml", &settings);
    let letters = || 'a'..='w';
    let made_up = letters()
        .flat_map(|a| letters().flat_map(move |b| letters().map(move |c| format!("z{a}{b}{c}\n"))));
    let real = "i\nin\nit\nyou\nreceive\nLisbon\n";
    scratch.write("language.txt", made_up.collect::<String>() + real);
    scratch
}

fn neat(scratch: &Scratch, run: &str, text: &str) -> String {
    rewritten(&pack(scratch, run), "neat", text)
}

#[test]
fn a_pack_mends_spelling_and_names_by_its_lists_and_hands_them_on() {
    let scratch = folder();
    scratch.write("ours.csv", "\u{feff}\"GitLab\";\r\n\r\nAcme, Zenith\r\n");
    scratch.write("terms.txt", "Copyright us.\n");
    let lists = "--words language.txt --words ours.csv --notice terms.txt";
    for flags in [format!("{lists} --out run"), "--out bare".into()] {
        let command = format!("{TIDYING} {flags}");
        scratch.restyle(&command).finish().success();
    }
    train(
        &scratch,
        "--config short.toml --base run/model.restyle --out more",
    )
    .finish()
    .success();

    let text = "we recieve it in lisbon, in gitlab.";
    for run in ["run", "more"] {
        assert_eq!(pack(&scratch, run).card().notices, ["Copyright us."]);
        let mended = "We receive it in Lisbon, in GitLab.";
        assert_eq!(neat(&scratch, run, text), mended);
    }
    let bare = "We recieve it in lisbon, in gitlab.";
    assert_eq!(neat(&scratch, "bare", text), bare);
    for kept in ["We `recieve` it.", "We recieve nada mais hoje lisbon."] {
        assert_eq!(neat(&scratch, "run", kept), kept);
    }
}

#[test]
fn lists_and_notices_that_cannot_be_used_are_refused_before_anything_is_written() {
    let scratch = folder();
    scratch.write("few.txt", "Acme\nZenith\n");
    scratch.write("en.dic", "2\nbake/DGS\nbee/SM\n");
    scratch.write("numbers.txt", "1\n2\n");
    for (list, cause) in [
        ("few.txt", "gives 2 words"),
        ("en.dic", "affix flags"),
        ("numbers.txt", "no words"),
        ("absent.txt", "absent.txt"),
    ] {
        let command = format!("{TIDYING} --words {list} --out run");
        scratch.restyle(&command).finish().fails_with(1, &[cause]);
    }
    scratch.write("blank.txt", " \n");
    scratch.write("long.txt", "Copyright us.\n".repeat(10_000));
    for (notice, cause) in [("blank.txt", "no text"), ("long.txt", "at most")] {
        let command = format!("{TIDYING} --notice {notice} --out run");
        let output = scratch.restyle(&command).finish();
        output.fails_with(1, &[notice, cause]);
    }
    train(
        &scratch,
        "--config short.toml --words language.txt --out run",
    )
    .finish()
    .fails_with(1, &["mends capitals"]);
    assert!(!scratch.path("run").exists());
}
