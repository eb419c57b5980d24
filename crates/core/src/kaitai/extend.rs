//! Adds a field to a template's text, leaving the rest as it was typed.

use std::rc::Rc;

use super::Template;
use super::object::{Object, Run};
use super::spec::{NUMBERS, width};
use super::stream::{Origin, Stream};
use super::value::{Slot, Val};
use super::yaml::{Kind, Node};
use crate::{Error, ErrorKind, Result, Source, Span};

/// What [`Template::with_field`] adds.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct NewField {
    /// Spaces and capitals are put right.
    pub name: String,
    /// `bytes`, `magic` for just these bytes, `str`, `strz`, or a number's, such as `u2` or `f4be`.
    pub type_name: String,
    /// Its bytes in the file. Where they hold several numbers, it is an array of them.
    pub span: Span,
    /// How many records there are, and the bytes in each, if it is the first field of the first.
    pub records: Option<(u64, u64)>,
}

fn refusal(cause: String) -> Error {
    Error::new(ErrorKind::Unsupported, cause)
}

/// The innermost structure in the template's own file that has a stream to itself, with `span` in it.
fn holder(object: &Rc<Object>, span: Span) -> Option<Rc<Object>> {
    let holds = |own: Span| own.start <= span.start && span.end() <= own.end();
    let inner = |slot: Slot| match &slot.value {
        Val::Object(object) if holds(slot.span) => holder(object, span),
        _ => None,
    };
    let attrs = object.kind().attrs.iter().enumerate().filter(|it| it.1.value.is_none());
    let found = attrs.into_iter().find_map(|(index, _)| match object.get(index).ok()? {
        Slot { value: Val::List(list), span: own, .. } if holds(own) => {
            let (places, mut found) = (list.places_in(span), None);
            list.each(places.start..places.end.min(list.count.get()), &mut |at, item, _| {
                found =
                    found.take().or(item.ok().filter(|it| holds(it.span)).map(|it| (at, it.span)));
            });
            let (at, own) = found?;
            inner(Slot::new(list.get(at).ok()?, own, ""))
        }
        slot => inner(slot),
    });
    let is_fit = object.has_own_io && object.kind().file == 0 && object.io.origin() == Origin::File;
    found.or_else(|| is_fit.then(|| object.clone()))
}

fn indent_of(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

/// Where to put `entry` for it to come last in a section of a type, and the lines to put there.
fn addition(
    lines: &[&str],
    (key, node): (Option<&Node>, &Node),
    section: &str,
    entry: &[String],
) -> (usize, Vec<String>) {
    let is_content = |line: &&str| !line.trim().is_empty() && !line.trim_start().starts_with('#');
    // The line after the last that is beneath this key.
    let end_of = |key: &Node| {
        let (line, depth) = (key.place.0 as usize, key.place.1 as usize - 1);
        let is_beneath = |it: &&str| {
            !is_content(it)
                || indent_of(it) > depth
                || it[depth.min(indent_of(it))..].starts_with("- ")
        };
        let beneath = Vec::from_iter(lines.iter().skip(line).copied().take_while(is_beneath));
        line + beneath.iter().rposition(is_content).map_or(0, |it| it + 1)
    };
    let indented = |depth: usize| entry.iter().map(move |it| format!("{:depth$}{it}", ""));
    if let Some([key, _]) = node.pair(section) {
        let first =
            lines[..end_of(key)].iter().skip(key.place.0 as usize).copied().find(is_content);
        return (
            end_of(key),
            indented(first.map_or(key.place.1 as usize + 1, indent_of)).collect(),
        );
    }
    let sibling = node.pairs().ok().and_then(|it| Some(it.first()?[0].place.1 as usize - 1));
    let depth = sibling.unwrap_or(key.map_or(0, |it| it.place.1 as usize + 1));
    let heading = format!("{:depth$}{section}:", "");
    (key.map_or(lines.len(), end_of), std::iter::once(heading).chain(indented(depth + 2)).collect())
}

/// The keys of a field of this type that fills `len` bytes.
fn keys_of(type_name: &str, len: u64) -> Result<Vec<String>> {
    let own = format!("type: {type_name}");
    Ok(match NUMBERS.iter().find(|it| type_name.starts_with(**it)).map(|it| width(it)) {
        Some(each) if len < 2 * each => vec![own],
        Some(each) => vec![own, "repeat: expr".into(), format!("repeat-expr: {}", len / each)],
        None if type_name == "bytes" => vec![format!("size: {len}")],
        None if matches!(type_name, "str" | "strz") => {
            vec![own, format!("size: {len}"), "encoding: ASCII".into()]
        }
        None => {
            return Err(refusal(format!("{type_name} is no number, str, strz, magic or bytes")));
        }
    })
}

fn beneath(heading: String, lines: impl IntoIterator<Item = String>) -> Vec<String> {
    std::iter::once(heading).chain(lines.into_iter().map(|it| format!("  {it}"))).collect()
}

impl Template {
    /// The template's text with one more field. Bytes that lie in a record give the record's type the field.
    pub fn with_field(&self, source: Rc<dyn Source>, new: &NewField) -> Result<String> {
        let words =
            new.name.split(|it: char| !it.is_ascii_alphanumeric()).filter(|it| !it.is_empty());
        let id = Vec::from_iter(words).join("_").to_ascii_lowercase();
        if !id.starts_with(|it: char| it.is_ascii_lowercase()) || !new.name.is_ascii() {
            return Err(refusal(
                "a name starts with a letter, and has only a to z, digits and _".into(),
            ));
        }
        let magic = Vec::from_iter(
            source
                .read(Span::new(new.span.start, new.span.len.min(64)))?
                .iter()
                .map(|it| format!("{it:#04x}")),
        );
        let own = match &*new.type_name {
            "magic" => vec![format!("contents: [{}]", magic.join(", "))],
            other => keys_of(other, new.span.len)?,
        };
        let top = Object::top(
            Run::new(self.spec.clone(), source.size()),
            Stream::of(source, Origin::File),
        );
        let object = holder(&top, new.span).unwrap_or(top.clone());
        let (pos, kind) = (new.span.start - object.io.in_file(0, 0).start, object.kind());
        let is_next =
            object.read().is_ok() && object.fault.borrow().is_none() && object.io.pos() == pos;
        top.clear();
        if kind.by_id.contains_key(&id) {
            return Err(refusal(format!("another field there is called {id}")));
        }
        let (mut keys, mut record) = (own, None);
        if let Some((count, stride)) = new.records {
            if stride < new.span.len {
                return Err(refusal(format!(
                    "a record of {stride} bytes cannot hold these {}",
                    new.span.len
                )));
            }
            let seq = beneath("seq:".into(), beneath("- id: first".into(), keys));
            record = Some(beneath(format!("{id}_record:"), seq));
            keys = vec![
                format!("type: {id}_record"),
                format!("size: {stride}"),
                "repeat: expr".into(),
                format!("repeat-expr: {count}"),
            ];
        }
        let (section, entry) = match is_next {
            true => ("seq", beneath(format!("- id: {id}"), keys)),
            false => (
                "instances",
                beneath(format!("{id}:"), [format!("pos: {pos:#x}")].into_iter().chain(keys)),
            ),
        };
        let is_flow = |node: &Node| {
            let line =
                self.text.lines().nth((node.place.0 as usize).saturating_sub(1)).unwrap_or("");
            !matches!(node.kind, Kind::Text { .. })
                && line.chars().nth(node.place.1 as usize - 1).is_some_and(|it| "[{".contains(it))
        };
        if is_flow(&kind.node) || kind.node.get(section).is_some_and(|it| is_flow(it)) {
            return Err(refusal(format!(
                "the {section} there is written in brackets, so type the field in"
            )));
        }
        let mut lines = Vec::from_iter(self.text.lines());
        let mut additions = vec![addition(
            &lines,
            (kind.outer.as_ref().map(|it| &*it.1), &kind.node),
            section,
            &entry,
        )];
        additions.extend(
            record.map(|it| addition(&lines, (None, &self.spec.types[0].node), "types", &it)),
        );
        additions.sort_by_key(|it| it.0);
        for (at, added) in additions.iter().rev() {
            lines.splice(*at..*at, added.iter().map(String::as_str));
        }
        Ok(lines.join("\n") + "\n")
    }
}
