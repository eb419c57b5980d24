use std::io::Write;

use hexcavate_document::Info;
use serde_json::Value;

use crate::failure::Result;
use crate::terminal::{self, printable};

pub fn run(info: &Info, json: bool, out: &mut dyn Write) -> Result<()> {
    let text = terminal::json(info)?;
    if json {
        return Ok(writeln!(out, "{text}")?);
    }
    let facts: serde_json::Map<String, Value> = serde_json::from_str(&text)?;
    terminal::warn_all(facts["warnings"].as_array().into_iter().flatten().map(plain));
    for (key, value) in facts.iter().filter(|(key, _)| *key != "warnings") {
        writeln!(out, "{:<14} {}", key.replace('_', " "), printable(&plain(value)))?;
    }
    Ok(())
}

fn plain(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => {
            let shown = |item: &Value| match item {
                Value::Array(_) => format!("({})", plain(item)),
                _ => plain(item),
            };
            items.iter().map(shown).collect::<Vec<_>>().join(", ")
        }
        other => other.to_string(),
    }
}
