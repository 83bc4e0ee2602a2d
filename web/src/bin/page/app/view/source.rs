//! The pane that the user types in: a plain text area, over a copy of its text that carries the marks.

use leptos::html::Textarea;
use leptos::prelude::*;
use restyle_web::marks::Side;
use restyle_web::text_file::TextFile;
use web_sys::HtmlTextAreaElement;

use super::marked::MarkedText;
use super::{FileButton, counted};
use crate::app::editor::Editor;

#[component]
pub fn SourcePane(editor: Editor) -> impl IntoView {
    let draft = editor.main.draft;
    let area = NodeRef::<Textarea>::new();
    let text = Memo::new(move |_| draft.read().text().to_owned());
    Effect::new(move || {
        if let Some(area) = area.get() {
            show(&area, &text.read());
        }
    });

    let follow_caret = move || {
        let units = area
            .get_untracked()
            .and_then(|area| area.selection_start().ok()?);
        editor
            .caret
            .set(units.map(|units| byte_offset(&text.read_untracked(), units)));
    };
    let clear = move |_| {
        editor.replace_text("", TextFile::default());
        area.get_untracked().map(|area| area.focus());
    };
    view! {
        <section class="pane source">
            <h2><label for="text">"Your text"</label></h2>
            <div class="sheet" class:plain=move || draft.read().is_too_long()>
                <div class="layers">
                    <div class="prose backdrop" aria-hidden="true"><MarkedText draft side=Side::Source /></div>
                    // Some browsers check spelling by sending the text away.
                    <textarea
                        id="text"
                        class="prose"
                        placeholder="Type or paste here, or drop a file."
                        spellcheck="false"
                        autocomplete="off"
                        node_ref=area
                        on:input=move |event| editor.type_text(&event_target_value(&event))
                        on:click=move |_| follow_caret()
                        on:keyup=move |_| follow_caret()
                    ></textarea>
                </div>
            </div>
            <footer>
                <span class="aside">{move || counted(text.read().split_whitespace().count(), "word")}</span>
                <button type="button" on:click=move |_| editor.show_example()>"Example"</button>
                <button type="button" on:click=clear>"Clear"</button>
                <FileButton label="Open" accept=".txt,.md" chosen=move |file| editor.open(file) />
            </footer>
        </section>
    }
    .into_any()
}

/// Puts a text that the user did not type into the area, with the caret at the end of what changed.
fn show(area: &HtmlTextAreaElement, text: &str) {
    let shown = area.value();
    if shown == text {
        return;
    }
    let pairs = shown.chars().rev().zip(text.chars().rev());
    let tail: usize = pairs
        .take_while(|(old, new)| old == new)
        .map(|(same, _)| same.len_utf16())
        .sum();
    let caret = (text.encode_utf16().count() - tail) as u32;
    area.set_value(text);
    area.set_selection_range(caret, caret).ok();
}

fn byte_offset(text: &str, utf16_offset: u32) -> usize {
    let mut units = 0;
    let before = text.chars().take_while(|letter| {
        units += letter.len_utf16();
        units <= utf16_offset as usize
    });
    before.map(char::len_utf8).sum()
}
