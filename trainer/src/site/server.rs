//! Serves a site from memory, to this machine only.

use std::net::Ipv4Addr;
use std::{io, thread};

use anyhow::{Result, anyhow};
use tiny_http::{HTTPVersion, Header, Method, Request, Response, StatusCode};

use super::Site;

pub struct Server(tiny_http::Server);

impl Server {
    /// Port 0 takes any free one.
    pub fn bind(port: u16) -> Result<Server> {
        let server = tiny_http::Server::http((Ipv4Addr::LOCALHOST, port));
        let refused =
            |error| anyhow!("cannot listen on port {port} ({error}); choose another with --port");
        server.map(Server).map_err(refused)
    }

    /// The host and port.
    pub fn address(&self) -> String {
        self.0.server_addr().to_string()
    }

    /// Answers requests until the process ends.
    pub fn serve(&self, site: &Site) {
        thread::scope(|scope| {
            for request in self.0.incoming_requests() {
                // An error here means that the browser has stopped listening.
                scope.spawn(|| respond(site, request).ok());
            }
        });
    }
}

fn respond(site: &Site, request: Request) -> io::Result<()> {
    let path = request.url().split('?').next().unwrap_or_default();
    let name = match path.trim_start_matches('/') {
        "" => "index.html",
        name => name,
    };
    let (status, media_type, body): (_, _, &[u8]) = match site.0.get(name) {
        _ if !is_addressed_here(&request) => {
            (403, TEXT, b"Open this site as 127.0.0.1 or localhost.\n")
        }
        _ if !matches!(request.method(), Method::Get | Method::Head) => {
            (405, TEXT, b"This site only has files to get.\n")
        }
        Some(bytes) => (200, media_type(name), bytes),
        None => (404, TEXT, b"There is no such file.\n"),
    };
    let headers = [
        ("Content-Type", media_type),
        ("X-Content-Type-Options", "nosniff"),
        ("Cache-Control", "no-cache"),
    ];
    let headers =
        headers.map(|(field, value)| Header::from_bytes(field, value).expect("they are ASCII"));
    let response = Response::new(
        StatusCode(status),
        headers.into(),
        body,
        Some(body.len()),
        None,
    );
    // tiny_http can leave a new connection waiting for an open one to end. After HTTP/1.0, browsers end theirs.
    let is_head = *request.method() == Method::Head;
    let mut writer = request.into_writer();
    response.raw_print(&mut writer, HTTPVersion(1, 0), &[], is_head, None)?;
    writer.flush()
}

/// A pack holds words and sentences of its piles, so a web page that points its own
/// domain at 127.0.0.1 must not be able to read one.
fn is_addressed_here(request: &Request) -> bool {
    let mut hosts = request
        .headers()
        .iter()
        .filter(|header| header.field.equiv("Host"));
    hosts.all(|host| {
        matches!(
            host.value.as_str().split(':').next(),
            Some("127.0.0.1" | "localhost")
        )
    })
}

const TEXT: &str = "text/plain; charset=utf-8";

fn media_type(name: &str) -> &'static str {
    match name.rsplit('.').next().unwrap_or_default() {
        "html" => "text/html; charset=utf-8",
        "css" => "text/css",
        "js" => "text/javascript",
        "json" | "webmanifest" => "application/json",
        "png" => "image/png",
        "svg" => "image/svg+xml",
        "txt" => TEXT,
        "wasm" => "application/wasm",
        _ => "application/octet-stream",
    }
}
