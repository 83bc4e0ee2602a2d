//! The draft, its history and its marks, driven by a stand-in worker that knows two words.

use restyle_core::SentenceRewrite;
use serde_json::json;

use restyle_web::draft::{Decision, Draft, MAX_CHARACTERS};
use restyle_web::history::History;
use restyle_web::marks::{self, Mark, Side};
use restyle_web::text_file::TextFile;

/// Offers "lovely" or "fine" for "bad", and "bad" for "lovely", in sentences that end with a full stop.
fn sentences(text: &str) -> Vec<SentenceRewrite> {
    let mut end = 0;
    let report = |part: &str| {
        end += part.len();
        let sentence = part.trim_start();
        let start = end - sentence.len();
        let swap = |old: &str, new: &str| {
            let at = start + sentence.find(old)?;
            Some(json!([{ "start": at, "end": at + old.len(), "replacement": new }]))
        };
        let edits = swap("bad", "lovely").or_else(|| swap("lovely", "bad"));
        let other = swap("bad", "fine").map(|edits| json!({ "edits": edits, "after": [] }));
        serde_json::from_value(json!({
            "start": start, "end": end,
            "outcome": if edits.is_some() { "rewritten" } else { "nothing_to_change" },
            "edits": edits.unwrap_or(json!([])), "alternatives": Vec::from_iter(other),
            "markers": [], "before": [], "after": [],
        }))
        .unwrap()
    };
    text.split_inclusive('.').map(report).collect()
}

fn check(draft: &mut Draft) {
    draft.receive(0..usize::MAX, sentences(draft.text()));
}

fn checked(text: &str) -> Draft {
    let mut draft = Draft::default();
    draft.retype(text);
    check(&mut draft);
    draft
}

fn shown(draft: &Draft, side: Side) -> String {
    let pieces = marks::chunks(draft, side)
        .into_iter()
        .flat_map(|chunk| chunk.pieces);
    pieces.map(|(_, text)| text).collect()
}

#[test]
fn typing_drops_only_the_sentence_typed_in() {
    let mut draft = checked("A bad café. A bad tea. A bad pie.");
    draft.retype("A bad café. A bad green tea. A bad pie.");
    assert_eq!(
        draft.rewritten(),
        "A lovely café. A bad green tea. A lovely pie."
    );
}

#[test]
fn an_accepted_rewrite_is_not_rewritten_again() {
    let mut draft = checked("A bad tea. A bad pie.");
    draft.decide(Decision::Accepted, Some(draft.rows()[0].id));
    check(&mut draft);
    assert_eq!(draft.text(), "A lovely tea. A bad pie.");
    assert_eq!(draft.rewritten(), "A lovely tea. A lovely pie.");
}

#[test]
fn rejections_and_choices_follow_their_own_sentence() {
    let mut draft = checked("So bad. So bad. So bad.");
    draft.decide(Decision::Rejected, Some(draft.rows()[1].id));
    draft.choose(draft.rows()[2].id, 1);
    draft.retype("Hello. So bad. So bad. So bad.");
    check(&mut draft);
    assert_eq!(draft.rewritten(), "Hello. So lovely. So bad. So fine.");
}

#[test]
fn a_batch_leaves_later_rows_in_place() {
    let mut draft = checked("A bad tea. A bad pie.");
    let before = draft.rows().to_vec();
    draft.receive(0..10, sentences("A bad tea."));
    assert_eq!(draft.rows(), before);
}

#[test]
fn rows_stay_true_through_every_small_change() {
    let text = "Bad é. So bad.\nÉ bad è. bad.";
    let cuts: Vec<_> = (0..=text.len())
        .filter(|&at| text.is_char_boundary(at))
        .collect();
    for (index, &start) in cuts.iter().enumerate() {
        for (&end, typed) in cuts[index..]
            .iter()
            .flat_map(|end| [(end, ""), (end, "è"), (end, "bad.")])
        {
            let changed = format!("{}{typed}{}", &text[..start], &text[end..]);
            let mut draft = checked(text);
            draft.retype(&changed);
            assert_eq!(shown(&draft, Side::Source), changed);
            assert_eq!(shown(&draft, Side::Rewritten), draft.rewritten());
            check(&mut draft);
            assert_eq!(draft.rewritten(), checked(&changed).rewritten());
        }
    }
}

#[test]
fn equal_sentences_have_distinct_keys_and_mark_their_words() {
    let chunks = marks::chunks(&checked("So bad.\nSo bad."), Side::Rewritten);
    assert_eq!(chunks[0].pieces[1], (Mark::New, "lovely".to_owned()));
    assert!(chunks[1].ends_block);
    assert_eq!(chunks[0].pieces, chunks[2].pieces);
    assert_ne!(chunks[0].key, chunks[2].key);
}

#[test]
fn undo_takes_back_a_decision_or_a_run_of_typing() {
    let (mut history, mut draft) = (History::default(), checked("So bad."));
    history.record(&draft);
    draft.decide(Decision::Accepted, None);
    for (now_ms, text) in [(0.0, "So lovely. O"), (200.0, "So lovely. Oh")] {
        history.record_typing(&draft, now_ms);
        draft.retype(text);
    }
    history.undo(&mut draft);
    assert_eq!(draft.text(), "So lovely.");
    history.undo(&mut draft);
    assert_eq!(
        (draft.text(), draft.rewritten().as_str()),
        ("So bad.", "So lovely.")
    );
    assert!(!history.can_undo());
    history.redo(&mut draft);
    assert_eq!(draft.text(), "So lovely.");
}

#[test]
fn the_limit_counts_characters() {
    let mut draft = Draft::default();
    draft.retype(&"é".repeat(MAX_CHARACTERS));
    assert!(!draft.is_too_long());
    draft.retype(&"e".repeat(MAX_CHARACTERS + 1));
    assert!(draft.is_too_long());
}

#[test]
fn a_file_is_saved_as_it_was_written() {
    let written = "\u{feff}# Tea\r\n\r\nSo bad.\r\n";
    let (file, text) = TextFile::decode("tea.md", written.as_bytes()).unwrap();
    assert_eq!(text, "# Tea\n\nSo bad.\n");
    assert_eq!(file.encode(&text), written);
    assert_eq!(TextFile::decode("latin1.txt", b"caf\xe9"), None);
    assert_eq!(TextFile::decode("utf16.txt", b"h\0i\0"), None);
}
