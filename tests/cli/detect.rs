//! `restyle detect` with the shipped pack.

use serde_json::Value;

use crate::support::{Finish, restyle};

#[test]
fn each_sentence_gets_its_style_and_markers_at_their_offsets() {
    let text = "The café was terrible.\nThe staff are wonderful.\n";
    for flags in [&["detect", "--json"][..], &["detect", "--json", "--lines"]] {
        let printed = restyle(flags).finish_with(text).success();
        let sentences: Vec<Value> = printed
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect();
        assert_eq!(sentences.len(), 2);
        for (sentence, (style, word)) in sentences
            .iter()
            .zip([("negative", "terrible"), ("positive", "wonderful")])
        {
            let marker = &sentence["markers"][0];
            let [start, end] = ["start", "end"].map(|key| marker[key].as_u64().unwrap() as usize);
            assert!(
                text[start..end].contains(word) && marker["text"] == text[start..end],
                "{sentence}"
            );
            assert!(
                sentence["style"] == style && sentence["scores"][style].as_f64() > Some(0.8),
                "{sentence}"
            );
        }
    }
}

#[test]
fn text_is_printed_inert_and_bad_input_is_named() {
    let printed = restyle(["detect"])
        .finish_with("The soup was\nterrible \u{1b}[2J.")
        .success();
    assert!(
        printed.starts_with("negative ")
            && printed.contains("terrible ")
            && !printed.contains('\u{1b}'),
        "{printed}"
    );
    assert_eq!(restyle(["detect"]).finish().success(), "");
    restyle(["detect"])
        .finish_with(b"caf\xe9")
        .fails_with(1, &["UTF-8"]);
    restyle(["detect", "absent.txt"])
        .finish()
        .fails_with(1, &["absent.txt"]);
}
