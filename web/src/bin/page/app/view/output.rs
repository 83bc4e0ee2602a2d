//! The pane that shows a lane's whole rewritten text, or why there is none yet.

use leptos::prelude::*;
use restyle_web::marks::Side;

use super::marked::MarkedText;
use super::megabytes;
use crate::app::editor::Editor;
use crate::app::files::length_limit;
use crate::app::lane::{Lane, Problem};
use crate::app::loading::Loading;

#[component]
pub fn OutputPane(
    editor: Editor,
    lane: Lane,
    id: &'static str,
    is_comparing: Memo<bool>,
) -> impl IntoView {
    let has_pack = Memo::new(move |_| lane.pack.read().is_some());
    let is_too_long = Memo::new(move |_| lane.draft.read().is_too_long());
    let title = move || match (lane.pack.get(), &editor.settings.read().to) {
        (None, _) => "Rewritten".to_owned(),
        (Some(pack), to) if is_comparing.get() => format!("{to}, by {}", pack.entry.name),
        (Some(_), to) => format!("Rewritten as {to}"),
    };
    let progress = move || {
        let length = lane.draft.read().text().len().max(1);
        lane.covered
            .get()
            .map(|covered| format!("Rewriting… {}%", 100 * covered / length))
    };
    let has_nothing =
        move || !has_pack.get() || is_too_long.get() || lane.draft.read().text().is_empty();
    let close = move || view! { <button type="button" on:click=move |_| lane.close()>"Stop comparing"</button> };
    view! {
        <section class="pane output">
            <h2 id=format!("{id}-title")>{title}</h2>
            <div role="alert">
                {move || lane.problem.get().map(|problem| view! { <Trouble editor lane problem /> })}
                <Show when=move || is_too_long.get()>
                    <p class="notice">
                        "This text is longer than " {length_limit()} ". It is all still here; rewrite it in parts."
                    </p>
                </Show>
            </div>
            {move || lane.loading.get().map(waiting)}
            <div
                id=id
                class="sheet prose"
                role="region"
                tabindex="0"
                aria-labelledby=format!("{id}-title")
                aria-busy=move || (!lane.is_settled()).to_string()
            >
                <Show when=move || has_pack.get()><MarkedText draft=lane.draft side=Side::Rewritten /></Show>
            </div>
            <footer>
                <span class="aside" class:working=move || lane.covered.read().is_some()>{progress}</span>
                {(lane.pack == editor.other.pack).then(close)}
                <button type="button" disabled=has_nothing on:click=move |_| editor.save(lane)>"Save"</button>
                <button type="button" class="primary" disabled=has_nothing on:click=move |_| editor.copy(lane)>
                    "Copy"
                </button>
            </footer>
        </section>
    }
    .into_any()
}

#[component]
fn Trouble(editor: Editor, lane: Lane, problem: Problem) -> impl IntoView {
    let retry = problem.retry.map(|source| {
        view! { <button type="button" on:click=move |_| editor.load(lane, source.clone())>"Try again"</button> }
    });
    view! { <p class="notice"><span>{problem.message}</span> {retry}</p> }
}

fn waiting(loading: Loading) -> impl IntoView {
    let (words, fraction) = match loading {
        Loading::Opening => ("Opening the pack…".to_owned(), None),
        Loading::Downloading { received, bytes } => (
            format!(
                "Downloading the pack, once only: {} of {}",
                megabytes(received),
                megabytes(bytes)
            ),
            Some(received as f64 / bytes.max(1) as f64),
        ),
    };
    view! { <label class="waiting">{words} <progress value=fraction></progress></label> }
}
