//! The text that the editor opens with.

use super::lane::OpenPack;

const SAMPLES_SHOWN: usize = 3;

const COMPLAINT: &str = "We came for lunch on Sunday. The soup was terrible, and the waiter was rude. \
The tables were dirty. I will never come back.";
const PRAISE: &str = "We came for lunch on Sunday. The soup was delicious, and the waiter was friendly. \
The tables were clean. I will definitely come back.";

/// A text that the pack should have something to say about when asked for the style `to`.
pub fn example(OpenPack { entry, card }: &OpenPack, to: &str) -> String {
    let is_shipped = card.name.eq_ignore_ascii_case("sentiment")
        || entry.file.as_deref() == Some("sentiment.restyle");
    match (is_shipped, to) {
        (true, "positive") => COMPLAINT.to_owned(),
        (true, "negative") => PRAISE.to_owned(),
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
