//! `restyle site` and `restyle serve`. The editor may not be built, so most tests give a site a stand-in for it.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::{fs, thread};

use restyle::site::{Server, Site, SitePack};
use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::support::{Finish, Scratch};
use crate::train::toy::{self, read, train};

const EDITOR: &[(&str, &[u8])] = &[("index.html", b"<p>Editor"), ("page.wasm", b"\0asm")];

fn site(scratch: &Scratch, runs: &[&str]) -> Site {
    let pack = |run| SitePack::read(&scratch.path(&format!("{run}/model.restyle"))).unwrap();
    Site::new(EDITOR, runs.iter().map(pack).collect())
}

/// The packs that the site in `out/` lists, checked as the editor checks them.
fn listed_packs(scratch: &Scratch) -> Vec<Vec<u8>> {
    let catalog: Vec<Value> = serde_json::from_slice(&read(scratch, "out/packs.json")).unwrap();
    let fetch = |entry: &Value| {
        let bytes = read(scratch, &format!("out/{}", entry["file"].as_str().unwrap()));
        assert_eq!(entry["bytes"], bytes.len());
        assert_eq!(entry["sha256"], format!("{:x}", Sha256::digest(&bytes)));
        bytes
    };
    catalog.iter().map(fetch).collect()
}

#[test]
fn a_site_lists_and_credits_its_packs_and_can_be_updated() {
    let scratch = toy::trained();
    let card = "[card]\ndata = \"Toy reviews\"\nlicence = \"CC0-1.0\"\n";
    toy::write_config(
        &scratch,
        "card.toml",
        &format!("{card}{}", toy::SHORT_STEPS),
    );
    scratch.write("terms.txt", "Copyright us.\r\n\r\nPack:\tno heading\r\n");
    train(
        &scratch,
        "--config card.toml --notice terms.txt --notice terms.txt --out other",
    )
    .finish()
    .success();
    let [run, other] =
        ["run", "other"].map(|name| read(&scratch, &format!("{name}/model.restyle")));

    let out = scratch.path("out");
    site(&scratch, &["other", "run", "other"])
        .write(&out)
        .unwrap();
    assert!(listed_packs(&scratch) == [other, run.clone()]);
    assert_eq!(read(&scratch, "out/index.html"), b"<p>Editor");
    let credits = fs::read_to_string(out.join("CREDITS.txt")).unwrap();
    assert!(
        credits.contains("Data: Toy reviews\nLicence: CC0-1.0\n"),
        "{credits}"
    );

    let notice = "\nNotice:\n    Copyright us.\n\n    Pack: no heading\n\nPack: ";
    assert!(credits.contains(notice), "{credits}");
    assert_eq!(credits.matches("Notice:").count(), 1);

    scratch.write("out/mine.restyle", "mine");
    site(&scratch, &["run"]).write(&out).unwrap();
    assert!(listed_packs(&scratch) == [run]);
    let names = fs::read_dir(&out)
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap());
    assert_eq!(names.filter(|name| name.starts_with("pack-")).count(), 1);
    assert_eq!(read(&scratch, "out/mine.restyle"), b"mine");
}

#[test]
fn another_folder_and_a_damaged_pack_are_refused() {
    let scratch = Scratch::default();
    let page = scratch.write("blog/index.html", "mine");
    let refusal = site(&scratch, &[])
        .write(&scratch.path("blog"))
        .unwrap_err();
    assert!(refusal.to_string().contains("choose another --out"));
    assert_eq!(read(&scratch, "blog/index.html"), b"mine");
    let refusal = SitePack::read(&page).err().unwrap();
    assert!(format!("{refusal:#}").contains("index.html: the pack is damaged"));
}

#[test]
fn the_server_gives_the_site_to_this_machine_only() {
    let server = Server::bind(0).unwrap();
    let address = server.address();
    let port = address.strip_prefix("127.0.0.1:").unwrap();
    let refusal = Server::bind(port.parse().unwrap()).err().unwrap();
    assert!(refusal.to_string().contains("--port"));
    thread::spawn(move || server.serve(&Site::new(EDITOR, Vec::new())));

    for (request, host, status, part) in [
        ("GET /?from=home", &*address, 200, "\r\n\r\n<p>Editor"),
        ("GET /page.wasm", "localhost:1234", 200, "application/wasm"),
        ("HEAD /packs.json", &address, 200, "Content-Length: 3"),
        ("GET /../Cargo.toml", &address, 404, "no such file"),
        ("POST /", &address, 405, "only has files"),
        ("GET /packs.json", "localhost.example", 403, "127.0.0.1"),
    ] {
        let mut stream = TcpStream::connect(&address).unwrap();
        write!(
            stream,
            "{request} HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n\r\n"
        )
        .unwrap();
        let mut response = String::new();
        stream.read_to_string(&mut response).unwrap();
        assert!(
            response.starts_with(&format!("HTTP/1.0 {status}")) && response.contains(part),
            "{response}"
        );
    }
}

#[test]
fn the_commands_use_the_built_editor_or_say_how_to_get_it() {
    let scratch = toy::trained();
    let written = scratch
        .restyle("site --pack run/model.restyle --out out")
        .finish();
    if restyle_editor::FILES.is_empty() {
        written.fails_with(1, &["cargo xtask site"]);
        scratch
            .restyle("serve --port 0")
            .finish()
            .fails_with(1, &["cargo xtask site"]);
        assert!(!scratch.path("out").exists());
    } else {
        written.success();
        assert!(listed_packs(&scratch) == [read(&scratch, "run/model.restyle")]);
        assert!(read(&scratch, "out/page_bg.wasm").starts_with(b"\0asm"));
        scratch
            .restyle("serve --port 0 --pack negative.txt")
            .finish()
            .fails_with(1, &["damaged"]);
    }
}
