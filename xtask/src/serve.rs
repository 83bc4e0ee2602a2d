//! Serves a folder of static files on the loopback address.

use std::fs::File;
use std::path::{Component, Path};
use std::thread;

use anyhow::{Result, anyhow};
use tiny_http::{HTTPVersion, Header, Method, Request, Response, Server};

/// Prints the address, then serves `site` until the process is stopped.
pub fn serve(site: &Path, port: u16) -> Result<()> {
    let server = Server::http(("127.0.0.1", port))
        .map_err(|error| anyhow!("cannot listen on port {port} ({error}); try --port 0"))?;
    println!("The editor is at http://{}/", server.server_addr());
    thread::scope(|scope| {
        for request in server.incoming_requests() {
            // An error here means that the browser has stopped listening.
            scope.spawn(|| respond(site, request).ok());
        }
    });
    Ok(())
}

fn respond(site: &Path, request: Request) -> std::io::Result<()> {
    let file = |path| {
        let header = Header::from_bytes("Content-Type", media_type(path)).expect("it is ASCII");
        Some(
            Response::from_file(File::open(site.join(path)).ok()?)
                .with_header(header)
                .boxed(),
        )
    };
    let response = relative_path(request.url()).and_then(file);
    let response = response.unwrap_or_else(|| Response::empty(404).boxed());
    // tiny_http can leave a new connection waiting for an open one to end. After HTTP/1.0, browsers end theirs.
    let is_head = *request.method() == Method::Head;
    let mut writer = request.into_writer();
    response.raw_print(&mut writer, HTTPVersion(1, 0), &[], is_head, None)?;
    writer.flush()
}

/// The file that a request names, unless it lies outside the site.
fn relative_path(url: &str) -> Option<&Path> {
    let path = match url.split('?').next()?.strip_prefix('/')? {
        "" => Path::new("index.html"),
        path => Path::new(path),
    };
    let is_name = |part| matches!(part, Component::Normal(_));
    path.components().all(is_name).then_some(path)
}

fn media_type(path: &Path) -> &'static str {
    match path.extension().and_then(|extension| extension.to_str()) {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css",
        Some("js") => "text/javascript",
        Some("json" | "webmanifest") => "application/json",
        Some("svg") => "image/svg+xml",
        Some("wasm") => "application/wasm",
        _ => "application/octet-stream",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn requests_stay_inside_the_site() {
        assert_eq!(relative_path("/?a"), Some(Path::new("index.html")));
        assert_eq!(relative_path("/packs/a"), Some(Path::new("packs/a")));
        assert_eq!(relative_path("/../Cargo.toml"), None);
        assert_eq!(relative_path("//Cargo.toml"), None);
    }
}
