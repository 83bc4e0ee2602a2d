//! Corpora as people have them: every form gives the same piles, or a message with file, line and cause.

use std::io::Write;

use clap::Parser;
use flate2::Compression;
use flate2::write::GzEncoder;
use restyle::corpus::{Pile, Sources};
use restyle::recipe::check_contrast;

use crate::support::Scratch;

const NEGATIVE: [&str; 2] = [
    "The soup was cold, and \"awful\".",
    "Café staff didn't care.",
];
const POSITIVE: [&str; 2] = ["We loved it; truly.", "Come again!"];

const CSV: &str = "\
id,text,style
1,\"The soup was cold, and \"\"awful\"\".\",negative
2,We loved it; truly.,positive
3,Café staff didn't care.,negative
4,Come again!,positive
";

const JSON_LINES: &str = r#"{"text": "The soup was cold, and \"awful\".", "style": "negative"}
{"style": "positive", "text": "We loved it; truly.", "stars": [5]}
{"text": "Caf\u00e9 staff didn't care.", "style": "negative"}
{"text": "Come again!", "style": "positive"}
"#;

#[derive(Parser)]
struct Flags {
    #[command(flatten)]
    sources: Sources,
}

/// Reads what `flags` name, where `@` stands for the scratch folder.
fn read(scratch: &Scratch, flags: &str) -> Result<Vec<Pile>, String> {
    let folder = scratch.path("").display().to_string();
    let flags = flags.split(' ').map(|flag| flag.replace('@', &folder));
    let flags = Flags::try_parse_from(["restyle".into()].into_iter().chain(flags)).unwrap();
    flags
        .sources
        .read()
        .and_then(|(piles, _)| check_contrast(&piles).map(|()| piles))
        .map_err(|error| format!("{error:#}"))
}

fn read_table(name: &str, contents: impl AsRef<[u8]>) -> Result<Vec<Pile>, String> {
    let scratch = Scratch::default();
    scratch.write(name, contents);
    read(&scratch, &format!("--data @{name}"))
}

/// Reads `contents` as the negative pile, beside a clean positive one.
fn read_negative(name: &str, contents: impl AsRef<[u8]>) -> Result<Vec<Pile>, String> {
    let scratch = Scratch::default();
    scratch.write(name, contents);
    scratch.write("good.txt", POSITIVE.join("\n"));
    read(
        &scratch,
        &format!("--style positive=@good.txt --style negative=@{name}"),
    )
}

fn pile(style: &str, examples: &[&str]) -> Pile {
    let examples = examples.iter().map(ToString::to_string).collect();
    Pile {
        style: style.into(),
        examples,
    }
}

fn clean() -> Result<Vec<Pile>, String> {
    Ok(vec![
        pile("negative", &NEGATIVE),
        pile("positive", &POSITIVE),
    ])
}

#[track_caller]
fn assert_refused(result: Result<Vec<Pile>, String>, parts: &[&str]) {
    let message = result.unwrap_err();
    for part in parts {
        assert!(message.contains(part), "no {part:?} in: {message}");
    }
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}")
        .encode_utf16()
        .flat_map(to_bytes)
        .collect()
}

/// `text` as editors, systems and archives save it.
fn saved_forms(text: &str) -> Vec<Vec<u8>> {
    let windows = text.replace('\n', "\r\n");
    vec![
        text.into(),
        text.trim_end().into(),
        format!("\u{feff}{text}").into(),
        text.replace('\n', "\r").into(),
        text.replace('\n', " \n\n  \n").into(),
        text.replace('é', "e\u{301}")
            .replace("was ", "was\u{a0}")
            .into(),
        utf16(&windows, u16::to_le_bytes),
        utf16(text, u16::to_be_bytes),
        gzip(text.as_bytes()),
        gzip(&utf16(text, u16::to_le_bytes)),
        windows.into(),
    ]
}

#[test]
fn every_format_survives_every_way_of_saving() {
    for name in ["bad.txt", "bad.MD", "bad", "bad.txt.gz"] {
        for form in saved_forms(&(NEGATIVE.join("\n") + "\n")) {
            assert_eq!(read_negative(name, &form), clean(), "{name}: {form:?}");
        }
    }
    let tsv = CSV.replace(',', "\t").replace("cold\t", "cold,");
    let tables = [
        ("t.CSV", CSV),
        ("t.csv.gz", CSV),
        ("t.tsv", &tsv),
        ("t.txt", &tsv),
        ("t.jsonl", JSON_LINES),
        ("t", JSON_LINES),
    ];
    for (name, text) in tables {
        for form in saved_forms(text) {
            assert_eq!(read_table(name, &form), clean(), "{name}: {form:?}");
        }
    }
}

#[test]
fn spreadsheet_habits_change_nothing() {
    let semicolons = CSV
        .replace("We loved it; truly.", "\"We loved it; truly.\"")
        .replace(',', ";")
        .replace("cold;", "cold,");
    let (top, bottom) = CSV.split_at(CSV.find("3,").unwrap());
    for form in [
        format!("sep=;\n{semicolons}"),
        semicolons,
        format!("Reviews, \"all\" of them\n\nExported,today\n{CSV}"),
        format!("{CSV},,\n,,\n"),
        format!("{top}\u{feff}id,text,style\n{bottom}"),
        CSV.replace('\n', ",\n"),
        CSV.replace("ive\n", "ive,\n"),
        CSV.replace(',', ", "),
        CSV.replace("id,text,style", "ID, Text ,STYLE"),
        CSV.replace("cold, and", "cold,\nand"),
        CSV.replacen("negative", " Negative. ", 1)
            .replacen("positive", "ＰＯＳＩＴＩＶＥ", 1),
        format!("{CSV}5,,neutral\n"),
    ] {
        assert_eq!(read_table("t.csv", &form), clean(), "{form}");
    }
}

#[test]
fn quotes_in_a_script_written_tsv_are_text() {
    let tsv = "text\tstyle\n\"Go now,\ta\nand stay away.\"\tb\n";
    let expected = vec![pile("a", &["\"Go now,"]), pile("b", &["and stay away.\""])];
    assert_eq!(read_table("t.tsv", tsv), Ok(expected));
    let tsv = "text\tstyle\n\"Go.\"\ta\nIt said \"no\".\tb\n";
    let expected = vec![pile("a", &["\"Go.\""]), pile("b", &["It said \"no\"."])];
    assert_eq!(read_table("t.tsv", tsv), Ok(expected));
}

#[test]
fn numbers_are_labels_however_they_are_written() {
    let rows = r#"{"text": "A", "style": 1}
        {"text": "B", "style": "1"}
        {"text": "C", "style": 1.0}
        {"text": null, "style": 2}
        {"text": "D", "style": 1.5}"#;
    let expected = vec![pile("1", &["A", "B", "C"]), pile("1.5", &["D"])];
    assert_eq!(read_table("t.jsonl", rows), Ok(expected));
}

#[test]
fn folders_tables_and_repeated_names_add_up() {
    let scratch = Scratch::default();
    scratch.write(
        "bad/a.md",
        format!("---\ntitle: Soup\n---\n{}\n\n```\ncode\n```\n", NEGATIVE[0]),
    );
    scratch.write("bad/b/c.TXT.gz", gzip(NEGATIVE[1].as_bytes()));
    scratch.write("bad/empty.txt", "");
    scratch.write("bad/.git/hidden.txt", "Hidden.");
    scratch.write("bad/photo.png", [0, 1, 2]);
    scratch.write("one.csv", format!("Body\n{}\n", POSITIVE[0]));
    scratch.write("two.txt", POSITIVE[1]);
    let flags = "--style negative=@bad --style positive=@one.csv --style POSITIVE=@two.txt --text-column body";
    assert_eq!(read(&scratch, flags), clean());
}

#[test]
fn undecodable_files_are_refused_with_their_line() {
    let refused =
        |contents: &[u8], parts: &[&str]| assert_refused(read_negative("bad.txt", contents), parts);
    refused(
        b"Fine.\r\nCaf\xe9.\r\n",
        &["bad.txt: line 2", "0xE9 is not UTF-8"],
    );
    refused(
        &utf16("Text", u16::to_le_bytes)[2..],
        &["bad.txt: line 1", "UTF-16"],
    );
    refused(
        &utf16("A\nB", u16::to_le_bytes)[..7],
        &["bad.txt: line 2", "cut"],
    );
    refused(
        &gzip(CSV.as_bytes())[..40],
        &["bad.txt", "gzip data is cut"],
    );
    refused(
        format!("Fine.\n{}", "a".repeat(1_000_001)).as_bytes(),
        &["bad.txt: line 2", "limit of 1 MB"],
    );
    refused(b" \n\n", &["bad.txt: no examples", "negative"]);
    assert!(read_negative("long.txt", "a".repeat(1_000_000)).is_ok());
    assert_refused(
        read(&Scratch::default(), "--style a=@gone.txt"),
        &["gone.txt", "No such file"],
    );
}

#[test]
fn ambiguous_tables_are_refused_with_their_line() {
    let many: String = (0..40).map(|n| format!("Text,{n}\n")).collect();
    for (rows, parts) in [
        ("A,a\n\"B,b\nC,a\n", ["line 3", "never closed"]),
        ("\"A,a\nB,b\n\"C\",a\n", ["line 2", "on line 4"]),
        ("\"A\" B,a\n", ["line 2", "follows a closing quote"]),
        ("\"A\nB\",a\nC, D,b\n", ["line 4", "3 fields"]),
        ("A,a\nB\n", ["line 3", "1 field where"]),
        ("A,a\nB,\n", ["line 3", "no style"]),
        ("", ["t.csv", "no examples"]),
        (&many, ["line 34", "limit of 32 styles"]),
    ] {
        assert_refused(read_table("t.csv", format!("text,style\n{rows}")), &parts);
    }
    for (table, parts) in [
        ("text,style\nA,a\nB,A\n", ["\"a\"", "two styles"]),
        (
            "text,style,note\nA,a,\nB, C,b,\n",
            ["t.csv: line 3", "4 fields"],
        ),
        (
            "Title\nbody;label\nA;a\n",
            ["line 2: no column \"text\"", "\"body\", \"label\""],
        ),
        ("text,label\nA,a\n", ["--style-column", "\"label\""]),
        (
            "text,style,text\nA,a,B\n",
            ["line 1", "more than one column"],
        ),
    ] {
        assert_refused(read_table("t.csv", table), &parts);
    }
    for (last, cause) in [
        (r#"{"text": "B", "style": "b",}"#, "trailing comma"),
        (r#"{"style": "b"}"#, "no column \"text\""),
        (r#"{"text": ["B"], "style": "b"}"#, "not text"),
        ("[", "JSON array"),
    ] {
        assert_refused(
            read_table("t.jsonl", format!("{JSON_LINES}{last}")),
            &["t.jsonl: line 5", cause],
        );
    }
}
