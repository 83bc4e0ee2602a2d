//! The three choices: style, strength and pack.

use leptos::prelude::*;

use super::packs::Packs;
use crate::app::editor::Editor;

#[component]
pub fn Toolbar(editor: Editor) -> impl IntoView {
    let styles = move || {
        editor
            .offered_styles()
            .into_iter()
            .map(|(style, _)| style)
            .collect::<Vec<_>>()
    };
    let strength = move || editor.settings.read().strength;
    let slide = move |event| {
        if let Ok(strength) = event_target_value(&event).parse() {
            editor.set_strength(strength);
        }
    };
    view! {
        <div class="toolbar">
            <div class="choice" role="radiogroup" aria-labelledby="style-title">
                <span id="style-title">"Make it"</span>
                <div class="styles">
                    <For each=styles key=String::clone let:style><StyleChoice editor style /></For>
                </div>
            </div>
            <label class="choice strength">
                <span>"Strength"</span>
                <input
                    type="range"
                    min="0"
                    max="1"
                    step="0.25"
                    prop:value=strength
                    aria-label="Strength"
                    aria-valuetext=move || describe(strength())
                    on:input=slide
                />
                <span class="reading" aria-hidden="true">{move || describe(strength())}</span>
            </label>
            <Packs editor />
        </div>
    }
    .into_any()
}

#[component]
fn StyleChoice(editor: Editor, style: String) -> impl IntoView {
    let style = StoredValue::new(style);
    let is_chosen = move || {
        // A click checks the button at once, but its pack may yet fail to load.
        editor.main.loading.track();
        editor.settings.read().to == *style.read_value()
    };
    view! {
        <label>
            <input
                class="unseen"
                type="radio"
                name="style"
                prop:checked=is_chosen
                on:change=move |_| editor.ask_for(style.get_value())
            />
            {style.get_value()}
        </label>
    }
}

fn describe(strength: f32) -> &'static str {
    match strength {
        ..0.125 => "lightest touch",
        ..0.375 => "light",
        ..0.625 => "balanced",
        ..0.875 => "bold",
        _ => "full rewrite",
    }
}
