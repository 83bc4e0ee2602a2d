//! The module that runs a pack, off the page's thread. `web/js/worker-main.js` starts it in a browser.

#[cfg(target_arch = "wasm32")]
mod server;

fn main() {
    #[cfg(target_arch = "wasm32")]
    console_error_panic_hook::set_once();
}
