//! Kaitai Struct's own tests, read in place. Each expected value is looked up in the dissection.

use std::path::Path;
use std::rc::Rc;

use hexcavate_core::kaitai::Template;
use hexcavate_core::{Dissection, Error, ErrorKind, Field, Role, Value};
use yaml_rust2::{Yaml, YamlLoader};

fn template(formats: &Path, id: &str) -> hexcavate_core::Result<Template> {
    let read = |path: &Path| {
        let text = std::fs::read_to_string(path)
            .map_err(|it| Error::new(ErrorKind::NotFound, it.to_string()))?;
        Ok((path.canonicalize().unwrap().to_string_lossy().into_owned(), text))
    };
    let (name, text) = read(&formats.join(format!("{id}.ksy")))?;
    Template::parse(&name, &text, &mut |from, wanted| {
        let folder = if wanted.starts_with('/') {
            &formats.join("ks_path")
        } else {
            Path::new(from).parent().unwrap()
        };
        read(&folder.join(format!("{}.ksy", wanted.trim_start_matches('/'))))
    })
}

#[derive(Debug, PartialEq)]
enum Found {
    Null,
    Whole(i128),
    Real(f64),
    Text(String),
    List(Vec<Found>),
}

fn value(dissection: &Dissection, field: &Field) -> Found {
    match &field.value {
        _ if field.type_name == "array" => Found::List(
            crate::children(dissection, field).iter().map(|it| value(dissection, it)).collect(),
        ),
        Value::Text(hex) if field.type_name == "bytes" => Found::List(
            hex.split_whitespace()
                .map(|it| Found::Whole(i128::from_str_radix(it, 16).unwrap()))
                .collect(),
        ),
        Value::Unsigned(number) => Found::Whole((*number).into()),
        Value::Signed(number) => Found::Whole((*number).into()),
        Value::Float(number) => Found::Real(*number),
        Value::Text(text) => Found::Text(text.clone()),
        _ => Found::Text("a structure".into()),
    }
}

/// With the name of its enum's value, if it has one.
fn actual(dissection: &Dissection, path: &str) -> (Found, Option<String>) {
    let steps = path
        .split(['.', '['])
        .map(|it| it.trim_end_matches(']'))
        .filter(|it| !it.starts_with("as<"));
    let mut here: Option<Field> = None;
    for step in steps {
        let inside = dissection.fields_in(here.as_ref(), 0..u64::MAX);
        let next = step.parse().map_or_else(
            |_| inside.iter().find(|it| it.name() == step),
            |at: usize| inside.get(at),
        );
        let own = || here.as_ref().map_or(Found::Null, |it| value(dissection, it));
        match (next, step, own()) {
            (Some(next), ..) => here = Some(next.clone()),
            (_, "size" | "length", Found::List(items)) => {
                return (Found::Whole(items.len() as i128), None);
            }
            (_, "length", Found::Text(text)) => {
                return (Found::Whole(text.chars().count() as i128), None);
            }
            (_, "to_s", Found::Whole(number)) => return (Found::Text(number.to_string()), None),
            (_, "to_i", own) => return (own, None),
            (_, _, Found::List(items)) if step.parse::<usize>().is_ok() => {
                return (items.into_iter().nth(step.parse().unwrap()).unwrap_or(Found::Null), None);
            }
            _ => return (Found::Null, None),
        }
    }
    here.map_or((Found::Null, None), |it| (value(dissection, &it), it.meaning))
}

fn expected(text: &str) -> Found {
    let text = text.trim().split(".as<").next().unwrap();
    let digits = text.trim_start_matches('-').replace('_', "");
    let radix = [("0x", 16), ("0b", 2), ("0o", 8), ("", 10)]
        .into_iter()
        .find(|it| digits.starts_with(it.0))
        .unwrap();
    if let Ok(number) = i128::from_str_radix(&digits[radix.0.len()..], radix.1) {
        return Found::Whole(if text.starts_with('-') { -number } else { number });
    }
    match text.as_bytes() {
        b"null" => Found::Null,
        b"true" | b"false" => Found::Whole((text == "true").into()),
        [b'"', ..] => Found::Text(serde_json::from_str(text).unwrap()),
        [b'\'', ..] => Found::Text(text.trim_matches('\'').into()),
        [b'[', ..] => Found::List(
            text[1..text.len() - 1]
                .split(',')
                .filter(|it| !it.trim().is_empty())
                .map(expected)
                .collect(),
        ),
        _ => match (text.parse(), text.split_once(" + ").map(|it| [it.0, it.1].map(expected))) {
            (Ok(number), _) => Found::Real(number),
            (_, Some([Found::Whole(a), Found::Whole(b)])) => Found::Whole(a + b),
            _ => Found::Text(text.into()),
        },
    }
}

fn has_fault(dissection: &Dissection, fields: &[Field]) -> bool {
    fields
        .iter()
        .any(|it| it.role == Role::Fault || has_fault(dissection, &crate::children(dissection, it)))
}

fn verdict(suite: &Path, case: &Yaml) -> Result<(), String> {
    let template = template(&suite.join("formats"), case["id"].as_str().unwrap())
        .map_err(|it| it.cause().to_owned())?;
    let bytes = std::fs::read(suite.join("src").join(case["data"].as_str().unwrap())).unwrap();
    let dissection = template.layer(Rc::new(bytes)).dissect();
    let (checks, none) = (case["asserts"].as_vec(), Vec::new());
    let should_fail = !case["exception"].is_badvalue()
        || checks.unwrap_or(&none).iter().any(|it| !it["exception"].is_badvalue());
    if has_fault(&dissection, dissection.fields()) != should_fail {
        return Err(format!(
            "a fault was {}expected: {:?}",
            if should_fail { "" } else { "not " },
            dissection.fault()
        ));
    }
    for check in checks.unwrap_or(&none) {
        let text = match &check["expected"] {
            Yaml::String(text) | Yaml::Real(text) => text.clone(),
            Yaml::Integer(number) => number.to_string(),
            Yaml::Boolean(truth) => truth.to_string(),
            _ => "null".into(),
        };
        let (path, wanted) = (check["actual"].as_str().unwrap(), expected(&text));
        let is_right = match (actual(&dissection, path), &wanted) {
            ((_, name), _) if text.contains("::") => name.as_deref() == text.rsplit("::").next(),
            ((Found::Real(own), _), Found::Real(wanted)) => {
                (own - wanted).abs() <= 1e-6 * wanted.abs().max(1.0)
            }
            ((Found::Real(own), _), Found::Whole(wanted)) => own == *wanted as f64,
            ((own, _), _) => own == wanted,
        };
        if !is_right {
            return Err(format!("{path} is {:?}, not {wanted:?}", actual(&dissection, path)));
        }
    }
    Ok(())
}

#[test]
fn nine_tenths_of_the_suite_give_the_expected_values() {
    let Some(suite) = hexcavate_samples::kaitai_suite() else { return };
    let mut tallies = [[0; 2]; 2];
    for entry in std::fs::read_dir(suite.join("spec/ks")).unwrap() {
        let case =
            YamlLoader::load_from_str(&std::fs::read_to_string(entry.unwrap().path()).unwrap())
                .unwrap()
                .remove(0);
        let verdict = verdict(&suite, &case)
            .inspect_err(|why| eprintln!("{}: {why}", case["id"].as_str().unwrap()));
        let tally = &mut tallies[usize::from(!case["exception"].is_badvalue())];
        *tally = [tally[0] + usize::from(verdict.is_ok()), tally[1] + 1];
    }
    eprintln!(
        "right, of the valid cases: {:?}; of those that must fail: {:?}",
        tallies[0], tallies[1]
    );
    assert!(tallies.iter().all(|&[right, all]| all > 0 && 10 * right >= 9 * all));
}
