//! What fields and expressions come to.

use std::rc::Rc;

use oem_cp::code_table::DECODING_TABLE_CP_MAP;

use super::list::List;
use super::object::Object;
use super::spec::Enum;
use super::stream::{Origin, Stream};
use crate::{Encoding, Error, ErrorKind, Span, TextEncoding};

#[derive(Clone)]
pub(super) enum Val {
    /// Of a field whose `if` fails.
    Absent,
    Int(i128),
    Float(f64),
    Bool(bool),
    Enum(i128, Enum),
    Text(Rc<str>),
    /// They are not read until they are wanted.
    Bytes(Rc<Stream>),
    Array(Rc<[Val]>),
    List(Rc<List>),
    Object(Rc<Object>),
    Io(Rc<Stream>),
}

/// A value, and how it is stored.
#[derive(Clone)]
pub(super) struct Slot {
    pub(super) value: Val,
    /// In the file.
    pub(super) span: Span,
    pub(super) type_name: &'static str,
    pub(super) encoding: Encoding,
}

pub(super) type Outcome<T = Val> = Result<T, Fault>;

pub(super) struct Fault {
    pub(super) error: Error,
    /// Whether it names its line yet.
    pub(super) is_placed: bool,
    /// What had been read.
    pub(super) partial: Option<Box<Slot>>,
}

impl Fault {
    pub(super) fn new(cause: impl Into<String>) -> Self {
        Error::new(ErrorKind::Malformed, cause).into()
    }

    pub(super) fn limit(cause: impl Into<String>) -> Self {
        Error::new(ErrorKind::Limit, cause).into()
    }

    pub(super) fn after(self, read: Slot) -> Self {
        Self { partial: Some(Box::new(read)), ..self }
    }

    /// One that has been met before.
    pub(super) fn again(error: &Error) -> Self {
        Self { is_placed: true, ..error.clone().into() }
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self { is_placed: error.file().is_some(), error, partial: None }
    }
}

impl Slot {
    pub(super) fn new(value: Val, span: Span, type_name: &'static str) -> Self {
        Self { value, span, type_name, encoding: Encoding::Opaque }
    }

    /// Lets go of all that it holds, which would otherwise be kept by its links to its parents.
    pub(super) fn clear(&self) {
        match &self.value {
            Val::Object(object) => object.clear(),
            Val::List(list) => list.clear(),
            _ => {}
        }
    }
}

impl Val {
    pub(super) fn bytes(bytes: Vec<u8>) -> Self {
        Self::Bytes(Stream::of(Rc::new(bytes), Origin::Apart(0)))
    }

    pub(super) fn noun(&self) -> &'static str {
        match self {
            Self::Absent => "a field that is absent",
            Self::Int(_) => "an integer",
            Self::Float(_) => "a float",
            Self::Bool(_) => "a boolean",
            Self::Enum(..) => "an enum",
            Self::Text(_) => "a string",
            Self::Bytes(_) => "bytes",
            Self::Array(_) | Self::List(_) => "an array",
            Self::Object(_) => "a structure",
            Self::Io(_) => "a stream",
        }
    }

    pub(super) fn is_not<T>(&self, wanted: &str) -> Outcome<T> {
        Err(Fault::new(format!("expected {wanted}, found {}", self.noun())))
    }

    pub(super) fn int(&self) -> Outcome<i128> {
        if let Self::Int(number) | Self::Enum(number, _) = self {
            Ok(*number)
        } else {
            self.is_not("an integer")
        }
    }

    /// As a size, a count or a position.
    pub(super) fn amount(&self) -> Outcome<u64> {
        let number = self.int()?;
        number.try_into().map_err(|_| Fault::new(format!("{number} is no size or position")))
    }

    pub(super) fn truth(&self) -> Outcome<bool> {
        if let Self::Bool(truth) = self { Ok(*truth) } else { self.is_not("a boolean") }
    }

    /// For a message.
    pub(super) fn shown(&self) -> String {
        match self {
            Self::Int(number) | Self::Enum(number, _) => number.to_string(),
            Self::Float(number) => number.to_string(),
            Self::Bool(truth) => truth.to_string(),
            Self::Text(text) => format!("\"{}\"", String::from_iter(text.chars().take(64))),
            Self::Bytes(bytes) => {
                let digits =
                    |all: &[u8]| Vec::from_iter(all.iter().map(|it| format!("{it:02x}"))).join(" ");
                let head =
                    bytes.with(Span::new(0, bytes.size.min(256)), digits).unwrap_or_default();
                if bytes.size > 256 { head + "…" } else { head }
            }
            _ => self.noun().into(),
        }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Charset {
    Web(TextEncoding),
    /// The web's standard takes this name for Windows-1252.
    Latin1,
    Dos(u16),
}

impl Charset {
    pub(super) fn named(name: &str) -> Result<Self, String> {
        let lower = name.to_ascii_lowercase();
        let page = ["cp", "ibm"].iter().find_map(|it| lower.strip_prefix(it)?.parse().ok());
        if let Some(page) = page.filter(|it| DECODING_TABLE_CP_MAP.contains_key(it)) {
            return Ok(Self::Dos(page));
        }
        match (&*lower, TextEncoding::labelled(name)) {
            ("iso-8859-1" | "iso8859-1" | "latin1", _) => Ok(Self::Latin1),
            (_, Some(known)) => Ok(Self::Web(known)),
            _ => Err(format!("the encoding {name} is not known")),
        }
    }

    pub(super) fn decode(self, bytes: &[u8]) -> Rc<str> {
        match self {
            Self::Web(encoding) => encoding.decode(bytes).into(),
            Self::Latin1 => String::from_iter(bytes.iter().map(|&it| char::from(it))).into(),
            Self::Dos(page) => DECODING_TABLE_CP_MAP[&page].decode_string_lossy(bytes).into(),
        }
    }

    /// The bytes of a NUL.
    pub(super) fn unit(self) -> usize {
        if let Self::Web(encoding) = self { encoding.unit() } else { 1 }
    }
}
