//! The text that the editor opens with.

use super::lane::OpenPack;

const SAMPLES_SHOWN: usize = 3;

const COMPLAINT: &str = "We came for lunch on Sunday. The soup was terrible, and the waiter was rude. \
The tables were dirty. I will never come back.";
const PRAISE: &str = "We came for lunch on Sunday. The soup was delicious, and the waiter was friendly. \
The tables were clean. I will definitely come back.";

const RUDE: &str = "I reviewed the patch this morning. Your damn change broke the build again. \
This code is shit, and the tests are missing.";
const CASUAL: &str =
    "hey, i dunno if u can send the report by Friday lol. We're gonna need a lot of help with it!!";
const OLD: &str =
    "Thou hast spoken well, and thy friend knoweth it. Wherefore art thou come unto me?";
const NEW: &str = "You have spoken well, and your friend knows it. Why have you come to me?";

/// A text that the pack should have something to say about when asked for the style `to`.
pub fn example(OpenPack { entry, card }: &OpenPack, to: &str) -> String {
    let is_shipped = ["sentiment", "writing"].iter().any(|name| {
        card.name.eq_ignore_ascii_case(name) || entry.file == Some(format!("{name}.restyle"))
    });
    match (is_shipped, to) {
        (true, "positive") => COMPLAINT.to_owned(),
        (true, "negative") => PRAISE.to_owned(),
        (true, "civil") => RUDE.to_owned(),
        (true, "formal") => CASUAL.to_owned(),
        (true, "modern") => OLD.to_owned(),
        (true, "archaic") => NEW.to_owned(),
        _ => {
            let mut samples: Vec<_> = card
                .samples
                .iter()
                .filter(|sample| sample.to == to)
                .collect();
            samples.sort_by_key(|sample| sample.before == sample.after);
            let sentences = samples
                .iter()
                .take(SAMPLES_SHOWN)
                .map(|sample| sample.before.as_str());
            sentences.collect::<Vec<_>>().join("\n\n")
        }
    }
}
