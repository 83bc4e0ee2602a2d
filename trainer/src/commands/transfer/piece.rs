//! A stretch of the input, and its rewrite as edits on the bytes that the input really has.

use std::ops::Range;

use restyle_core::{Edit, Outcome, Rewriter, SentenceRewrite};

use super::lines::Excerpt;

pub struct Piece {
    pub excerpt: Excerpt,
    content: Content,
}

/// Which of a piece is text to rewrite.
pub enum Content {
    Verbatim,
    Prose,
    Cell(Cell),
}

/// The text of one field of a row.
pub struct Cell {
    /// Without quotes and escapes.
    pub text: String,
    /// For each byte of `text`, and for its end, the offset in the piece.
    pub offsets: Vec<usize>,
    pub escaping: Escaping,
}

#[derive(Clone, Copy)]
pub enum Escaping {
    Json,
    /// A field of a table, in quotes.
    Quoted,
    /// A field of a table that needs quotes if it gains its separator.
    Bare {
        separator: char,
    },
}

impl Piece {
    pub fn new(excerpt: Excerpt, content: Content) -> Piece {
        Piece { excerpt, content }
    }

    /// Its sentences, with offsets into the piece.
    pub fn rewrite(&self, rewriter: &Rewriter) -> Vec<SentenceRewrite> {
        match &self.content {
            Content::Verbatim => Vec::new(),
            Content::Prose => rewriter.rewrite(&self.excerpt.text).sentences,
            Content::Cell(cell) => cell.rewrite(rewriter),
        }
    }
}

impl Cell {
    fn rewrite(&self, rewriter: &Rewriter) -> Vec<SentenceRewrite> {
        let rewrite = rewriter.rewrite(&self.text);
        let output = rewrite.apply(&self.text);
        self.place(rewrite.sentences, &output)
    }

    /// Moves the rewrite of the cell's text, which reads `output`, to the piece.
    fn place(&self, mut sentences: Vec<SentenceRewrite>, output: &str) -> Vec<SentenceRewrite> {
        let is_formula = |text: &str| text.trim_start().starts_with(['=', '+', '-', '@']);
        let becomes_formula = !matches!(self.escaping, Escaping::Json)
            && is_formula(output)
            && !is_formula(&self.text);
        for sentence in &mut sentences {
            if becomes_formula && sentence.outcome == Outcome::Rewritten {
                sentence.edits.clear();
                sentence.outcome = Outcome::NoGoodCandidate;
                sentence.after.clone_from(&sentence.before);
            }
            // An alternative might need other quoting than the best rewrite.
            sentence.alternatives.clear();
            move_offsets(sentence, |offset| self.offsets[offset]);
            for edit in &mut sentence.edits {
                edit.replacement = self.escape(&edit.replacement);
            }
        }
        if let Escaping::Bare { separator } = self.escaping
            && (output.contains(separator)
                || (output.starts_with('"') && !self.text.starts_with('"')))
        {
            // The field needs quotes now, so its first edit takes the place of all.
            let mut edited = sentences
                .iter_mut()
                .filter(|sentence| !sentence.edits.is_empty());
            if let Some(first) = edited.next() {
                first.edits.truncate(1);
                let edit = &mut first.edits[0];
                (edit.start, edit.end) = (self.offsets[0], self.offsets[self.text.len()]);
                edit.replacement = format!("\"{}\"", output.replace('"', "\"\""));
            }
            edited.for_each(|sentence| sentence.edits.clear());
        }
        sentences
    }

    fn escape(&self, text: &str) -> String {
        match self.escaping {
            Escaping::Json => {
                let quoted = serde_json::Value::from(text).to_string();
                quoted[1..quoted.len() - 1].to_owned()
            }
            Escaping::Quoted => text.replace('"', "\"\""),
            Escaping::Bare { .. } => text.to_owned(),
        }
    }
}

/// Passes every offset of a sentence through `moved`.
pub fn move_offsets(sentence: &mut SentenceRewrite, moved: impl Fn(usize) -> usize) {
    let alternatives = sentence
        .alternatives
        .iter_mut()
        .flat_map(|alternative| &mut alternative.edits);
    let edits = sentence
        .edits
        .iter_mut()
        .chain(alternatives)
        .map(|edit| [&mut edit.start, &mut edit.end]);
    let markers = sentence
        .markers
        .iter_mut()
        .map(|marker| [&mut marker.start, &mut marker.end]);
    for offset in edits
        .chain(markers)
        .flatten()
        .chain([&mut sentence.start, &mut sentence.end])
    {
        *offset = moved(*offset);
    }
}

/// `text[range]` with the edits that lie in it applied, each as `show` gives it.
pub fn splice(
    text: &str,
    range: Range<usize>,
    edits: &[&Edit],
    show: impl Fn(&Edit) -> String,
) -> String {
    let mut output = String::with_capacity(range.len());
    let mut copied = range.start;
    for edit in edits {
        output.push_str(&text[copied..edit.start]);
        output.push_str(&show(edit));
        copied = edit.end;
    }
    output + &text[copied..range.end]
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    /// A bare field of a CSV file after one edit on its text.
    fn edited_field(text: &str, old: &str, new: &str) -> String {
        let cell = Cell {
            text: text.to_owned(),
            offsets: (0..=text.len()).collect(),
            escaping: Escaping::Bare { separator: ',' },
        };
        let start = text.find(old).unwrap();
        let sentence = json!({
            "start": 0, "end": text.len(), "outcome": "rewritten", "alternatives": [], "markers": [], "before": [], "after": [],
            "edits": [{"start": start, "end": start + old.len(), "replacement": new}],
        });
        let sentences = cell.place(
            vec![serde_json::from_value(sentence).unwrap()],
            &text.replace(old, new),
        );
        let edits: Vec<&Edit> = sentences[0].edits.iter().collect();
        splice(text, 0..text.len(), &edits, |edit| edit.replacement.clone())
    }

    #[test]
    fn a_field_gains_quotes_only_with_its_separator() {
        assert_eq!(
            edited_field("a bad 5\" pie", "bad", "good"),
            "a good 5\" pie"
        );
        assert_eq!(
            edited_field("a bad 5\" pie", "bad", "hot, good"),
            "\"a hot, good 5\"\" pie\""
        );
    }

    #[test]
    fn a_field_never_becomes_a_formula() {
        assert_eq!(edited_field("Sadly =1+1", "Sadly ", ""), "Sadly =1+1");
    }
}
