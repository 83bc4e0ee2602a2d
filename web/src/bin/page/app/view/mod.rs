//! The page's layout, and what it listens for everywhere: dropped files and undo.

mod card;
mod marked;
mod output;
mod packs;
mod review;
mod row;
mod source;
mod toolbar;

use leptos::ev;
use leptos::prelude::*;
use web_sys::{DragEvent, File, HtmlInputElement};

use super::editor::Editor;
use super::loading::Source;

#[component]
pub fn App() -> impl IntoView {
    let editor = Editor::restore();
    editor.load(editor.main, Source::Usual);
    listen_for_undo(editor);
    let is_dragging = listen_for_drops(editor);
    let is_comparing = Memo::new(move |_| editor.other.is_in_use());
    view! {
        <div role="alert">
            <For each=move || editor.warnings.get() key=String::clone let:warning>
                <Warning editor warning />
            </For>
        </div>
        <div class="desk" class:dragging=is_dragging>
            <toolbar::Toolbar editor />
            <div class="panes" class:comparing=is_comparing>
                <source::SourcePane editor />
                <output::OutputPane editor lane=editor.main id="rewritten" is_comparing />
                <Show when=move || is_comparing.get()>
                    <output::OutputPane editor lane=editor.other id="compared" is_comparing />
                </Show>
            </div>
        </div>
        <review::Review editor />
        <p class="news" role="status">{editor.news}</p>
    }
}

#[component]
fn Warning(editor: Editor, warning: String) -> impl IntoView {
    let text = warning.clone();
    let dismiss = move |_| editor.warnings.write().retain(|other| *other != warning);
    view! {
        <p class="notice">
            <span>{text}</span>
            <button type="button" on:click=dismiss>"Dismiss"</button>
        </p>
    }
}

/// A button that asks for a file.
#[component]
fn FileButton(
    label: &'static str,
    accept: &'static str,
    chosen: impl Fn(File) + 'static,
) -> impl IntoView {
    let choose = move |event| {
        let input = event_target::<HtmlInputElement>(&event);
        if let Some(file) = input.files().and_then(|files| files.get(0)) {
            chosen(file);
        }
        // Otherwise choosing the same file again would be no change.
        input.set_value("");
    };
    view! {
        <label class="button">{label} <input class="unseen" type="file" accept=accept on:change=choose /></label>
    }
}

/// The text area's own history knows nothing of accepted suggestions, so the editor's takes its place.
fn listen_for_undo(editor: Editor) {
    window_event_listener(ev::keydown, move |event| {
        if !(event.ctrl_key() || event.meta_key()) || event.alt_key() || event.is_composing() {
            return;
        }
        match (event.key().to_lowercase().as_str(), event.shift_key()) {
            ("z", false) => editor.undo(),
            ("z", true) | ("y", false) => editor.redo(),
            _ => return,
        }
        event.prevent_default();
    });
    window_event_listener(ev::beforeinput, move |event| {
        match event.input_type().as_str() {
            "historyUndo" => editor.undo(),
            "historyRedo" => editor.redo(),
            _ => return,
        }
        event.prevent_default();
    });
}

/// Returns whether a file is being held over the page.
fn listen_for_drops(editor: Editor) -> RwSignal<bool> {
    let is_dragging = RwSignal::new(false);
    let files = |event: &DragEvent| {
        let transfer = event.data_transfer()?;
        transfer
            .types()
            .includes(&"Files".into(), 0)
            .then(|| transfer.files())?
    };
    window_event_listener(ev::dragover, move |event| {
        if files(&event).is_some() {
            event.prevent_default();
            is_dragging.set(true);
        }
    });
    window_event_listener(ev::dragleave, move |_| is_dragging.set(false));
    window_event_listener(ev::drop, move |event| {
        is_dragging.set(false);
        if let Some(file) = files(&event).and_then(|files| files.get(0)) {
            event.prevent_default();
            editor.open(file);
        }
    });
    is_dragging
}

/// "1 word", "2 words".
fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn megabytes(bytes: u64) -> String {
    format!("{:.1} MB", bytes as f64 / 1e6)
}
