//! One sentence in the list: its changes, its other wordings, the reasons for them, and the decision.

use std::sync::Arc;

use leptos::prelude::*;
use restyle_core::{Card, Outcome};
use restyle_web::draft::{Decision, Row};
use restyle_web::finding::Finding;
use restyle_web::marks;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

use super::marked::pieces;
use crate::app::editor::Editor;

/// Follows the row that began as `first` through the page `shown`, so that its buttons keep the focus.
#[component]
pub fn SentenceRow(editor: Editor, first: Row, shown: Memo<Vec<Row>>) -> impl IntoView {
    let id = first.id;
    let row = Memo::new(move |_| {
        shown
            .read()
            .iter()
            .find(|row| row.id == id)
            .unwrap_or(&first)
            .clone()
    });
    let finding = Memo::new(move |_| Arc::clone(&row.read().finding));
    let choice = Memo::new(move |_| row.read().choice);
    let decision = Memo::new(move |_| row.read().decision);
    let has_caret = move || {
        let span = row.read().span.clone();
        editor
            .caret
            .get()
            .is_some_and(|caret| (span.start..=span.end).contains(&caret))
    };
    let sentence = move || {
        finding.track();
        choice.track();
        pieces(marks::changes(&row.read_untracked()))
    };
    let verdict = move || match (decision.get(), finding.read().outcome) {
        (None, Outcome::Rewritten) => view! { <Decide editor id /> }.into_any(),
        (Some(Decision::Accepted), _) => "Accepted".into_any(),
        (Some(Decision::Rejected), _) => "Rejected".into_any(),
        (None, Outcome::NoGoodCandidate) => "Could not improve".into_any(),
        (None, _) => "Nothing to change".into_any(),
    };
    let wordings = move || {
        let finding = finding.get();
        (decision.get().is_none() && finding.candidates.len() > 1)
            .then(|| wordings(editor, id, &finding, choice))
    };
    let readings = move || {
        let pack = editor.main.pack.get()?;
        Some(readings(
            &pack.card,
            &editor.settings.read().to,
            &finding.read(),
            choice.get(),
        ))
    };
    view! {
        <li id=format!("row-{id}") class:current=has_caret class:decided=move || decision.get().is_some()>
            <div>
                <p id=format!("sentence-{id}") class="prose">{sentence}</p>
                {wordings}
            </div>
            <dl class="why">{readings} {move || markers(&finding.read())}</dl>
            <div class="verdict">{verdict}</div>
        </li>
    }
    .into_any()
}

#[component]
fn Decide(editor: Editor, id: u64) -> impl IntoView {
    let button = move |decision, name: &'static str, class: &'static str| {
        let decide = move |_| {
            editor.decide(decision, Some(id));
            focus_soon(format!("#row-{id} ~ li .{class}"));
        };
        view! { <button type="button" class=class aria-describedby=format!("sentence-{id}") on:click=decide>{name}</button> }
    };
    (
        button(Decision::Rejected, "Reject", "reject"),
        button(Decision::Accepted, "Accept", "accept"),
    )
}

/// Moves the focus from a button that is about to go: to `selector`, or else to Undo.
pub fn focus_soon(selector: String) {
    request_animation_frame(move || {
        let find = |selector: &str| document().query_selector(selector).ok()?;
        if let Some(element) = find(&selector).or_else(|| find("#undo")) {
            element.unchecked_into::<HtmlElement>().focus().ok();
        }
    });
}

fn wordings(editor: Editor, id: u64, finding: &Finding, choice: Memo<usize>) -> AnyView {
    let buttons = finding.candidates.iter().enumerate().map(|(index, candidate)| {
        let is_chosen = move || (choice.get() == index).to_string();
        view! {
            <button type="button" aria-pressed=is_chosen on:click=move |_| editor.choose(id, index)>
                {candidate.summary(&finding.source)}
            </button>
        }
    });
    view! { <div class="wordings" role="group" aria-label="Wordings">{buttons.collect_view()}</div> }.into_any()
}

/// How strongly the sentence reads as the style `to` and as those that lead there, before and after.
fn readings(card: &Card, to: &str, finding: &Finding, choice: usize) -> Vec<AnyView> {
    let percent = |share: f32| format!("{:.0}%", 100.0 * share);
    let reading = |(index, (style, &before)): (usize, (&String, &f32))| {
        let after = finding
            .candidates
            .get(choice)
            .and_then(|candidate| candidate.after.get(index).copied());
        let change = after.map(|after| {
            view! { <span aria-hidden="true">" → "</span> <span class="unseen">" before, and after "</span> {percent(after)} }
        });
        view! {
            <div class:wanted=style == to>
                <dt>{style.clone()}</dt>
                <dd>
                    <span class="meter" aria-hidden="true">
                        <span style:width=percent(before)></span>
                        <span style:width=percent(after.unwrap_or(before))></span>
                    </span>
                    <span class="figures">{percent(before)} {change}</span>
                </dd>
            </div>
        }
        .into_any()
    };
    let leads_there = |style: &String| {
        let mut ways = card.directions.iter();
        style == to
            || card.directions.is_empty()
            || ways.any(|way| way.from == *style && way.to == to)
    };
    card.styles
        .iter()
        .zip(&finding.before)
        .enumerate()
        .filter(|(_, (style, _))| leads_there(style))
        .map(reading)
        .collect()
}

fn markers(finding: &Finding) -> Option<AnyView> {
    let words: Vec<_> = finding
        .markers
        .iter()
        .map(|marker| &finding.source[marker.start..marker.end])
        .collect();
    (!words.is_empty()).then(|| {
        view! { <div><dt>"markers"</dt> <dd class="markers">{words.join(", ")}</dd></div> }
            .into_any()
    })
}
