//! Rewrites a text with a pack, and says what changed:
//! `cargo run --release --example rewrite -- static/sentiment.restyle positive "The soup was terrible."`

use std::error::Error;
use std::{env, fs};

use restyle_core::Pack;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let [pack, style, text] = &arguments[..] else {
        return Err("give a pack, a style and a text".into());
    };
    let pack = Pack::from_bytes(&fs::read(pack)?)?;
    let rewrite = pack.rewriter(style)?.rewrite(text);
    for edit in rewrite.edits() {
        println!(
            "{:?} -> {:?}",
            &text[edit.start..edit.end],
            edit.replacement
        );
    }
    println!("{}", rewrite.apply(text));
    Ok(())
}
