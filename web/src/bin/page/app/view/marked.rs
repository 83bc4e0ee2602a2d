//! Text with its marks. All of it reaches the page as text nodes.

use leptos::prelude::*;
use restyle_web::draft::Draft;
use restyle_web::marks::{self, Mark, Piece, Side};

/// One side of a draft; nothing if it is past the limit.
#[component]
pub fn MarkedText(draft: RwSignal<Draft>, side: Side) -> impl IntoView {
    let chunks = move || {
        let draft = draft.read();
        if draft.is_too_long() {
            Vec::new()
        } else {
            marks::chunks(&draft, side)
        }
    };
    view! {
        <For each=chunks key=|chunk| chunk.key let:chunk>
            <span>{pieces(chunk.pieces)}</span>
            {chunk.ends_block.then(|| view! { <div></div> })}
        </For>
    }
}

pub fn pieces(pieces: Vec<Piece>) -> Vec<AnyView> {
    let show = |(mark, text): Piece| {
        // Leptos would draw an empty string as a space.
        let text = (!text.is_empty()).then_some(text);
        match mark {
            Mark::Plain => text.into_any(),
            Mark::Old => view! { <del>{text}</del> }.into_any(),
            Mark::New => view! { <ins>{text}</ins> }.into_any(),
            Mark::Stuck => view! { <mark>{text}</mark> }.into_any(),
        }
    };
    pieces.into_iter().map(show).collect()
}
