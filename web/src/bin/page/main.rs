//! The editor's page. It holds the text and the decisions; packs run in workers.

#[cfg(target_arch = "wasm32")]
mod app;

fn main() {
    #[cfg(target_arch = "wasm32")]
    app::start();
}
