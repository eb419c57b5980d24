//! A YAML document as a tree that remembers its lines.

use std::collections::HashMap;
use std::rc::Rc;

use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::{Marker, TScalarStyle};

use crate::{Error, ErrorKind, Result};

const DEEPEST: usize = 64;
/// With each alias counted as all that it stands for.
const MOST_NODES: u64 = 1 << 20;

pub(super) struct Node {
    /// The line and the column, each from 1.
    pub(super) place: (u32, u32),
    offset: u64,
    /// The nodes in it, itself too, and how deep they nest.
    size: (u64, usize),
    pub(super) kind: Kind,
}

pub(super) enum Kind {
    Text {
        text: String,
        is_quoted: bool,
    },
    List(Vec<Rc<Node>>),
    /// Keys and values by turns.
    Map(Vec<Rc<Node>>),
}

pub(super) fn parse(text: &str) -> Result<Rc<Node>> {
    let starts =
        Vec::from_iter(std::iter::once(0).chain(text.match_indices('\n').map(|it| it.0 + 1)));
    let node = |at: &Marker, kind| {
        let offset = starts.get(at.line().saturating_sub(1)).map_or(text.len(), |it| it + at.col());
        Node {
            place: (at.line() as u32, at.col() as u32 + 1),
            offset: offset as u64,
            size: (1, 1),
            kind,
        }
    };
    let blank = || Kind::List(Vec::new());
    let (mut parser, mut open, mut anchors) =
        (Parser::new_from_str(text), Vec::new(), HashMap::new());
    loop {
        let (event, at) =
            parser.next_token().map_err(|it| node(it.marker(), blank()).fault(it.info()))?;
        let (done, anchor) = match event {
            Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) => {
                let is_list = matches!(event, Event::SequenceStart(..));
                open.push((
                    node(&at, if is_list { blank() } else { Kind::Map(Vec::new()) }),
                    anchor,
                ));
                continue;
            }
            Event::SequenceEnd | Event::MappingEnd => match open.pop() {
                Some((done, anchor)) => (Rc::new(done), anchor),
                None => continue,
            },
            Event::Scalar(text, style, anchor, _) => (
                Rc::new(node(&at, Kind::Text { text, is_quoted: style != TScalarStyle::Plain })),
                anchor,
            ),
            Event::Alias(anchor) => {
                let inside = || node(&at, blank()).fault("an alias lies inside what it stands for");
                (anchors.get(&anchor).cloned().ok_or_else(inside)?, 0)
            }
            Event::StreamEnd => return Err(node(&at, blank()).fault("the template is empty")),
            _ => continue,
        };
        if anchor != 0 {
            anchors.insert(anchor, Rc::clone(&done));
        }
        let Some((above, _)) = open.last_mut() else { return Ok(done) };
        above.size = (above.size.0 + done.size.0, above.size.1.max(done.size.1 + 1));
        if above.size.0 > MOST_NODES || above.size.1 > DEEPEST {
            let cause =
                format!("this is over the limit of {MOST_NODES} values or {DEEPEST} levels");
            return Err(Error::limit(above.offset, cause).on_line(above.place));
        }
        if let Kind::List(items) | Kind::Map(items) = &mut above.kind {
            items.push(done);
        }
    }
}

impl Node {
    pub(super) fn fault(&self, cause: impl Into<String>) -> Error {
        Error::new(ErrorKind::Malformed, cause).at(self.offset).on_line(self.place)
    }

    pub(super) fn text(&self) -> Result<&str> {
        match &self.kind {
            Kind::Text { text, .. } => Ok(text),
            _ => Err(self.fault("expected one value here; an expression with [ or { needs quotes")),
        }
    }

    fn is_blank(&self) -> bool {
        matches!(&self.kind, Kind::Text { text, is_quoted: false } if matches!(&**text, "" | "~"))
    }

    pub(super) fn items(&self) -> Result<&[Rc<Self>]> {
        match &self.kind {
            Kind::List(items) => Ok(items),
            _ if self.is_blank() => Ok(&[]),
            _ => Err(self.fault("expected a list here, with a - before each item")),
        }
    }

    pub(super) fn pairs(&self) -> Result<&[[Rc<Self>; 2]]> {
        match &self.kind {
            Kind::Map(items) => Ok(items.as_chunks().0),
            _ if self.is_blank() => Ok(&[]),
            _ => Err(self.fault("expected keys here, each with a colon and a space after it")),
        }
    }

    /// A key, and its value.
    pub(super) fn pair(&self, key: &str) -> Option<&[Rc<Self>; 2]> {
        let Kind::Map(items) = &self.kind else { return None };
        items.as_chunks().0.iter().find(|[own, _]| own.text().is_ok_and(|it| it == key))
    }

    pub(super) fn get(&self, key: &str) -> Option<&Rc<Self>> {
        self.pair(key).map(|[_, value]| value)
    }

    pub(super) fn pairs_of(&self, key: &str) -> Result<&[[Rc<Self>; 2]]> {
        self.get(key).map_or(Ok(&[]), |it| it.pairs())
    }

    pub(super) fn items_of(&self, key: &str) -> Result<&[Rc<Self>]> {
        self.get(key).map_or(Ok(&[]), |it| it.items())
    }

    /// A slip in a key would otherwise change what is read, in silence.
    pub(super) fn allow(&self, known: &str) -> Result<()> {
        let pairs = self.pairs()?;
        let mut seen = Vec::new();
        for [key, _] in pairs {
            let name = key.text()?;
            if name.starts_with('-') || matches!(name, "doc" | "doc-ref") {
                continue;
            }
            if !known.split(' ').any(|it| it == name) {
                let known = known.replace(' ', ", ");
                return Err(key.fault(format!("\"{name}\" is no key here; those are {known}")));
            }
            if seen.contains(&name) {
                return Err(key.fault(format!("\"{name}\" is given twice")));
            }
            seen.push(name);
        }
        Ok(())
    }
}
