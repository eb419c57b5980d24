use std::io::Write;

use hexcavate_document::Info;
use hexcavate_scene::Options;
use serde_json::Value;

use crate::failure::{Failure, Result};
use crate::source::{Faults, Named};
use crate::terminal::{self, printable};

/// They are for scripts, and would bury the rest.
const ONLY_IN_JSON: [&str; 4] = ["warnings", "material_list", "texture_list", "values"];

/// With several, each begins with its path, and a bad one costs only itself.
pub async fn run(all: &[Named], options: &Options, json: bool, out: &mut dyn Write) -> Result<()> {
    let faults = Faults::default();
    for (place, named) in all.iter().enumerate() {
        let info = async {
            let source = named.open().await?;
            Ok::<_, Failure>(source.explorer.info(&source.path, options).await?)
        };
        let Some(mut info) = faults.note(info.await) else { continue };
        if all.len() > 1 {
            info.0.insert(0, ("path", named.path.display().to_string().into()));
        }
        if place > 0 && !json {
            writeln!(out)?;
        }
        print(&info, json, out)?;
    }
    faults.verdict()
}

fn print(info: &Info, json: bool, out: &mut dyn Write) -> Result<()> {
    let text = terminal::json(info)?;
    if json {
        return Ok(writeln!(out, "{text}")?);
    }
    let facts: serde_json::Map<String, Value> = serde_json::from_str(&text)?;
    terminal::warn_all(facts["warnings"].as_array().into_iter().flatten().map(plain));
    for (key, value) in facts.iter().filter(|(key, _)| !ONLY_IN_JSON.contains(&key.as_str())) {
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
