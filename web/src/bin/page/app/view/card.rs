//! What an open pack says about itself.

use std::sync::Arc;

use leptos::prelude::*;
use restyle_core::Sample;

use crate::app::lane::OpenPack;

fn samples(title: &'static str, samples: &[Sample]) -> Option<AnyView> {
    let line = |sample: &Sample| {
        let after = if sample.after == sample.before {
            "unchanged"
        } else {
            &sample.after
        };
        view! { <p>{format!("{} → {}: {after}", sample.before, sample.to)}</p> }
    };
    let lines = samples.iter().map(line).collect_view();
    let list = view! { <dt>{title}</dt> <dd><details><summary>{samples.len()} " held-out sentences"</summary>{lines}</details></dd> };
    (!samples.is_empty()).then(|| list.into_any())
}

#[component]
pub fn PackCard(pack: Arc<OpenPack>) -> impl IntoView {
    let card = &pack.card;
    let [sentences, phrases] = [&card.sentences, &card.phrases].map(|by_style| {
        let count = |(style, count)| format!("{count} {style}");
        by_style.iter().map(count).collect::<Vec<_>>().join(", ")
    });
    let phrases =
        (!phrases.is_empty()).then(|| view! { <dt>"Set phrases"</dt> <dd>{phrases}</dd> });
    let scores = card
        .dev_scores
        .iter()
        .map(|(name, score)| format!("{} {score:.1}", name.replace('_', " ")));
    let directions = card.directions.iter().map(ToString::to_string);
    let facts = [
        ("Styles", card.styles.join(", ")),
        ("Directions", directions.collect::<Vec<_>>().join(", ")),
        ("Source", card.data.clone()),
        ("Licence", card.licence.clone()),
        ("Sentences", sentences),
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
            <dl>{facts} {phrases} {samples("Successes", &card.samples)} {samples("Failures", &card.failures)}</dl>
        </section>
    }
}
