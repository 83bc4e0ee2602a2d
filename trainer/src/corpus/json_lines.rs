//! JSON Lines: one object a line.

use std::borrow::Cow;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde_json::{Map, Value};

use super::table::{Column, Columns, Row};

pub fn read(text: &str, columns: &Columns, mut add: impl FnMut(Row) -> Result<()>) -> Result<()> {
    for (line, source) in (1..).zip(text.lines()) {
        // Files joined with `cat` have byte order marks in the middle.
        let source = source.trim().trim_start_matches('\u{feff}');
        if source.is_empty() {
            continue;
        }
        let at = || format!("line {line}");
        let object = parse(source).with_context(at)?;
        let text = cell(&object, &columns.text).with_context(at)?;
        let label = columns.style.as_ref().map(|style| cell(&object, style));
        let label = label.transpose().with_context(at)?.unwrap_or_default();
        add(Row { line, text, label })?;
    }
    Ok(())
}

/// Whether the first object has all of `columns`.
pub fn has(text: &str, columns: &Columns) -> bool {
    let first = text.trim_start().lines().next().map(parse);
    first.and_then(Result::ok).is_some_and(|object| {
        columns
            .iter()
            .all(|column| object.keys().any(|key| column.matches(key)))
    })
}

fn parse(source: &str) -> Result<Map<String, Value>> {
    ensure!(
        !source.starts_with('['),
        "a JSON array, where JSON Lines has one object a line; convert it with: jq -c '.[]'"
    );
    serde_json::from_str(source).map_err(|error| {
        // serde_json's own position is always on line 1.
        let message = error.to_string();
        let cause = message.split(" at line ").next().unwrap_or_default();
        anyhow!("not one JSON object ({cause} at column {})", error.column())
    })
}

fn cell<'a>(object: &'a Map<String, Value>, column: &Column) -> Result<Cow<'a, str>> {
    let keys: Vec<&String> = object.keys().collect();
    let key = keys[column.find(&keys)?];
    Ok(match &object[key] {
        Value::Null => "".into(),
        Value::String(text) => text.into(),
        Value::Number(number) => number.to_string().into(),
        Value::Bool(truth) => truth.to_string().into(),
        Value::Array(_) | Value::Object(_) => bail!("{key:?} holds a list or an object, not text"),
    })
}
