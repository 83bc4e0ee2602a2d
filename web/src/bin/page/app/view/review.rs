//! The list of suggestions, a page at a time, with the actions on all of them.

use leptos::prelude::*;
use restyle_core::Outcome;
use restyle_web::draft::{Decision, Row};

use super::counted;
use super::row::SentenceRow;
use crate::app::editor::Editor;

const PAGE: usize = 20;

#[component]
pub fn Review(editor: Editor) -> impl IntoView {
    let draft = editor.main.draft;
    let shows_all = RwSignal::new(false);
    let count = move |is_counted: fn(&Row) -> bool| {
        Memo::new(move |_| {
            draft
                .read()
                .rows()
                .iter()
                .filter(|row| is_counted(row))
                .count()
        })
    };
    let waiting = count(|row| row.suggestion().is_some());
    let stuck = count(|row| row.finding.outcome == Outcome::NoGoodCandidate);
    let listed = Memo::new(move |_| {
        let is_listed =
            |row: &&Row| shows_all.get() || row.finding.outcome != Outcome::NothingToChange;
        draft
            .read()
            .rows()
            .iter()
            .filter(is_listed)
            .cloned()
            .collect::<Vec<_>>()
    });

    let wanted_page = RwSignal::new(0);
    let last_page = Memo::new(move |_| listed.read().len().saturating_sub(1) / PAGE);
    let page = Memo::new(move |_| wanted_page.get().min(last_page.get()));
    let shown = Memo::new(move |_| {
        listed
            .read()
            .iter()
            .skip(page.get() * PAGE)
            .take(PAGE)
            .cloned()
            .collect::<Vec<_>>()
    });
    Effect::new(move || {
        if let Some(caret) = editor.caret.get() {
            wanted_page.set(
                listed
                    .read_untracked()
                    .partition_point(|row| row.span.end < caret)
                    / PAGE,
            );
        }
    });

    // It changes only between jobs, so that a screen reader hears one result and not a count going up.
    let summary = Memo::new(move |last: Option<&String>| {
        if draft.with(|draft| draft.text().is_empty() || draft.is_too_long()) {
            return String::new();
        }
        if !editor.main.is_settled() {
            return last.cloned().unwrap_or_default();
        }
        match (waiting.get(), stuck.get()) {
            (0, 0) => "Nothing to change".to_owned(),
            (waiting, 0) => counted(waiting, "suggestion"),
            (waiting, stuck) => {
                format!(
                    "{}, and {} it could not improve",
                    counted(waiting, "suggestion"),
                    counted(stuck, "sentence")
                )
            }
        }
    });
    let none_wait = move || waiting.get() == 0;
    let decide_all = move |decision| {
        editor.decide(decision, None);
        super::row::focus_soon("#undo".to_owned());
    };
    view! {
        <section class="review">
            <header>
                <h2>"Review"</h2>
                <p id="summary" class="aside" role="status">{summary}</p>
                <div class="actions">
                    <button
                        id="undo"
                        type="button"
                        disabled=move || !editor.history.read().can_undo()
                        on:click=move |_| editor.undo()
                    >
                        "Undo"
                    </button>
                    <button type="button" disabled=move || !editor.history.read().can_redo() on:click=move |_| editor.redo()>
                        "Redo"
                    </button>
                    <button type="button" disabled=none_wait on:click=move |_| decide_all(Decision::Rejected)>
                        "Reject all"
                    </button>
                    <button type="button" class="strong" disabled=none_wait on:click=move |_| decide_all(Decision::Accepted)>
                        "Accept all"
                    </button>
                </div>
            </header>
            <ol>
                <For each=move || shown.get() key=|row| row.id let:first>
                    <SentenceRow editor first shown />
                </For>
            </ol>
            <footer>
                <label>
                    <input type="checkbox" on:change=move |event| shows_all.set(event_target_checked(&event)) />
                    "Show every sentence"
                </label>
                <nav aria-label="Pages of suggestions" hidden=move || last_page.get() == 0>
                    <button type="button" disabled=move || page.get() == 0 on:click=move |_| wanted_page.set(page.get() - 1)>
                        "Earlier"
                    </button>
                    <span class="aside">{move || format!("Page {} of {}", page.get() + 1, last_page.get() + 1)}</span>
                    <button
                        type="button"
                        disabled=move || page.get() == last_page.get()
                        on:click=move |_| wanted_page.set(page.get() + 1)
                    >
                        "Later"
                    </button>
                </nav>
            </footer>
        </section>
    }
    .into_any()
}
