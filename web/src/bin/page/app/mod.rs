//! The page's state, its dealings with the browser, and its views.

mod browser;
mod editor;
mod example;
mod files;
mod lane;
mod library;
mod link;
mod loading;
mod settings;
mod view;

use leptos::prelude::*;
use wasm_bindgen::JsCast;

pub fn start() {
    console_error_panic_hook::set_once();
    let main = document()
        .get_element_by_id("app")
        .expect("index.html has it");
    leptos::mount::mount_to(main.unchecked_into(), view::App).forget();
}
