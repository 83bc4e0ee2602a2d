//! The dialog that lists packs, to use, compare or remove them, and shows the cards of the open ones.

use leptos::html::Dialog;
use leptos::prelude::*;

use super::card::PackCard;
use super::{FileButton, megabytes};
use crate::app::editor::Editor;
use crate::app::lane::Lane;
use crate::app::library::Entry;
use crate::app::loading::Source;

#[component]
pub fn Packs(editor: Editor) -> impl IntoView {
    let dialog = NodeRef::<Dialog>::new();
    let open = move |_| drop(dialog.get_untracked().map(|dialog| dialog.show_modal()));
    let close = move || {
        dialog
            .get_untracked()
            .iter()
            .for_each(|dialog| dialog.close())
    };
    let load = Callback::new(move |(lane, source): (Lane, Source)| {
        editor.load(lane, source);
        close();
    });
    let name = move || {
        editor
            .main
            .pack
            .get()
            .map_or("none".to_owned(), |pack| pack.entry.name.clone())
    };
    let cards = editor
        .lanes()
        .map(|lane| move || lane.pack.get().map(|pack| view! { <PackCard pack /> }));
    view! {
        <button type="button" class="choice pack" aria-haspopup="dialog" on:click=open>
            <span>"Pack "</span> <b>{name}</b>
        </button>
        <dialog node_ref=dialog aria-labelledby="packs-title">
            <header>
                <h2 id="packs-title">"Packs"</h2>
                <button type="button" on:click=move |_| close()>"Close"</button>
            </header>
            <ul>
                <For each=move || editor.known_packs() key=Entry::clone let:entry>
                    <PackRow editor entry load />
                </For>
            </ul>
            <p class="own">
                <span>
                    "A pack is a trained rewriter in one file. Make your own with " <code>"restyle train"</code>
                    ", then drop it anywhere on this page."
                </span>
                <FileButton
                    label="Open a pack"
                    accept=".restyle"
                    chosen=move |file| load.run((editor.main, Source::File(file)))
                />
            </p>
            {cards}
        </dialog>
    }
    .into_any()
}

#[component]
fn PackRow(editor: Editor, entry: Entry, load: Callback<(Lane, Source)>) -> impl IntoView {
    let (name, size) = (entry.name.clone(), megabytes(entry.bytes));
    let entry = StoredValue::new(entry);
    let is_stored = move || editor.is_stored(&entry.read_value());
    let runs_in = move |lane: Lane| lane.runs(&entry.read_value());
    let facts = move || {
        let place = if is_stored() {
            "stored on this device"
        } else {
            "not stored"
        };
        format!("{size}, {place}")
    };
    let load_into = move |lane| load.run((lane, Source::Listed(entry.get_value())));
    view! {
        <li>
            <div><b>{name}</b> <span class="aside">{facts}</span></div>
            <button type="button" hidden=move || !is_stored() on:click=move |_| editor.remove(entry.get_value())>
                "Remove"
            </button>
            <button
                type="button"
                hidden=move || runs_in(editor.main) || runs_in(editor.other)
                on:click=move |_| load_into(editor.other)
            >
                "Compare"
            </button>
            <button type="button" class="strong" disabled=move || runs_in(editor.main) on:click=move |_| load_into(editor.main)>
                {move || if runs_in(editor.main) { "In use" } else { "Use" }}
            </button>
        </li>
    }
    .into_any()
}
