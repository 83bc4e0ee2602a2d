//! What an open pack says about itself.

use std::sync::Arc;

use leptos::prelude::*;

use crate::app::lane::OpenPack;

#[component]
pub fn PackCard(pack: Arc<OpenPack>) -> impl IntoView {
    let card = &pack.card;
    let sentences = card
        .sentences
        .iter()
        .map(|(style, count)| format!("{count} {style}"));
    let scores = card
        .dev_scores
        .iter()
        .map(|(name, score)| format!("{} {score:.1}", name.replace('_', " ")));
    let facts = [
        ("Styles", card.styles.join(", ")),
        ("Source", card.data.clone()),
        ("Licence", card.licence.clone()),
        ("Sentences", sentences.collect::<Vec<_>>().join(", ")),
        ("Base model", card.base_model.clone()),
        ("Recipe", card.recipe.clone()),
        ("Dev scores", scores.collect::<Vec<_>>().join(", ")),
    ];
    let facts = facts.map(|(name, fact)| {
        let fact = if fact.is_empty() {
            "not stated".to_owned()
        } else {
            fact
        };
        view! { <dt>{name}</dt> <dd>{fact}</dd> }
    });
    view! {
        <section class="card">
            <h3>{pack.entry.name.clone()}</h3>
            <dl>{facts}</dl>
        </section>
    }
}
