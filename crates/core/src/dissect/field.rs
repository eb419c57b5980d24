use std::cell::OnceCell;
use std::fmt;
use std::ops::Range;
use std::rc::Rc;

use crate::read::{Input, Reader};
use crate::text::listed;
use crate::{Encoding, Error, Result, Span};

/// What a field holds.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// Nothing of its own: bulk data, or a group of other fields.
    None,
    /// An integer that cannot be negative.
    Unsigned(u64),
    /// An integer that can.
    Signed(i64),
    /// A floating-point or fixed-point number.
    Float(f64),
    /// A string, or the name of the thing that a group describes.
    Text(String),
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::None => Ok(()),
            Self::Unsigned(number) => number.fmt(f),
            Self::Signed(number) => number.fmt(f),
            Self::Float(number) => (*number as f32).fmt(f),
            Self::Text(text) => text.fmt(f),
        }
    }
}

/// The part that a field plays, for a display to colour it by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// It holds other fields.
    Group,
    /// A number, a flag or a choice.
    Number,
    /// An offset that leads elsewhere.
    Pointer,
    /// A string.
    Text,
    /// Data that is not taken apart, such as pixels or a compressed stream.
    Bulk,
    /// The place where reading failed. It claims no bytes, and its value is the cause.
    Fault,
}

/// The words for an integer's values. An empty one names nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Names {
    /// One for each value, from 0.
    Choices(Vec<&'static str>),
    /// One for each bit, from the lowest.
    Flags(Vec<&'static str>),
}

/// One named stretch of bytes in a [`Dissection`](crate::Dissection).
#[derive(Clone)]
#[non_exhaustive]
pub struct Field {
    /// Its name in the parser's source. [`name()`](Self::name()) also gives one made at run time.
    pub name: &'static str,
    /// Its place in the list that it belongs to.
    pub index: Option<u64>,
    /// Its bytes. A group spans all its fields, and whatever lies between them.
    pub span: Span,
    /// The type as stored, such as `u32` or `cstr`.
    pub type_name: &'static str,
    /// The part that it plays.
    pub role: Role,
    /// The decoded value.
    pub value: Value,
    /// How the value is stored.
    pub encoding: Encoding,
    /// What the value stands for, in words.
    pub meaning: Option<String>,
    /// What its other values would stand for.
    pub names: Option<Rc<Names>>,
    /// Where a pointer leads.
    pub target: Option<u64>,
    pub(super) given_name: Option<Rc<String>>,
    /// Its [own span](Self::own_span), where its parser has said.
    pub(super) own: Option<Span>,
    pub(super) children: Children,
}

#[derive(Clone)]
pub(super) enum Children {
    None,
    Recorded(Rc<[Field]>),
    List(Rc<List>),
    Deferred(Rc<Deferred>),
    Made(Rc<dyn Maker>),
}

/// Gives the fields inside another, for a parser that is no [`Reader`]'s.
pub(crate) trait Maker {
    fn count(&self) -> u64;

    /// `places` lies among them.
    fn fields(&self, places: Range<u64>) -> Vec<Field>;

    /// Places that include every one with a byte in `span`.
    fn places_in(&self, span: Span) -> Range<u64>;
}

type ReadItem = dyn Fn(&mut Reader<'_>, u64) -> Result<()>;
type ReadPart = dyn Fn(Input<'_>) -> Result<()>;

/// Items that follow each other with no gaps, and are read again on demand.
pub(super) struct List {
    pub(super) count: u64,
    pub(super) layout: Layout,
    pub(super) read_item: Box<ReadItem>,
}

pub(crate) enum Layout {
    Stride(u64),
    /// The offset of every [`MARK_EVERY`](Self::MARK_EVERY)th item.
    Marks(Vec<u64>),
}

impl Layout {
    pub(crate) const MARK_EVERY: u64 = 64;
}

/// A part of a large file that is not read at all until somebody looks at it.
pub(super) struct Deferred {
    pub(super) read: Box<ReadPart>,
    pub(super) fields: OnceCell<Vec<Field>>,
}

impl Field {
    pub(crate) fn leaf(
        name: &'static str,
        span: Span,
        type_name: &'static str,
        role: Role,
        value: Value,
    ) -> Self {
        let (index, meaning, target, children) = (None, None, None, Children::None);
        let (encoding, given_name) = (Encoding::Opaque, None);
        Self {
            name,
            index,
            span,
            type_name,
            role,
            value,
            encoding,
            meaning,
            names: None,
            target,
            given_name,
            own: None,
            children,
        }
    }

    pub(crate) fn stored_as(self, encoding: Encoding) -> Self {
        Self { encoding, ..self }
    }

    pub(crate) fn rename(&mut self, name: String) {
        self.given_name = Some(name.into());
    }

    fn parent(name: &'static str, span: Span, type_name: &'static str, children: Children) -> Self {
        Self { children, ..Self::leaf(name, span, type_name, Role::Group, Value::None) }
    }

    /// `None` if there is nothing to group.
    pub(super) fn group(name: &'static str, fields: Vec<Field>) -> Option<Self> {
        let start = fields.iter().map(|field| field.span.start).min()?;
        let end = fields.iter().map(|field| field.span.end()).max()?;
        let is_tuple = (2..=4).contains(&fields.len())
            && name != "header"
            && fields.iter().all(|field| field.role == Role::Number);
        let meaning = is_tuple.then(|| listed(fields.iter().map(|field| &field.value)));
        let children = Children::Recorded(fields.into());
        Some(Self { meaning, ..Self::parent(name, Span::between(start, end), "struct", children) })
    }

    /// `read_item` is told each item's place in the list.
    pub(crate) fn list(
        name: &'static str,
        span: Span,
        count: u64,
        layout: Layout,
        read_item: impl Fn(&mut Reader<'_>, u64) -> Result<()> + 'static,
    ) -> Self {
        let list = List { count, layout, read_item: Box::new(read_item) };
        Self::array(name, span, count, Children::List(Rc::new(list)))
    }

    fn array(name: &'static str, span: Span, count: u64, children: Children) -> Self {
        let meaning = Some(format!("{count} item{}", if count == 1 { "" } else { "s" }));
        Self { meaning, ..Self::parent(name, span, "array", children) }
    }

    /// An array if it has a `count`, and otherwise a structure.
    pub(crate) fn made(span: Span, count: Option<u64>, maker: impl Maker + 'static) -> Self {
        let children = Children::Made(Rc::new(maker));
        match count {
            Some(count) => Self::array("value", span, count, children),
            None => Self::parent("value", span, "struct", children),
        }
    }

    /// The same, of fields that are at hand. They may lie outside `span`, or have no bytes.
    pub(crate) fn holding(span: Span, count: Option<u64>, fields: Vec<Field>) -> Self {
        let spans = fields.iter().map(|it| it.span).chain([span]).filter(|it| it.len > 0);
        let hull = spans.reduce(|a, b| Span::between(a.start.min(b.start), a.end().max(b.end())));
        let is_tuple =
            (2..=4).contains(&fields.len()) && fields.iter().all(|it| it.role == Role::Number);
        let meaning = is_tuple.then(|| listed(fields.iter().map(|field| &field.value)));
        let (hull, children) = (hull.unwrap_or(span), Children::Recorded(fields.into()));
        let field = match count {
            Some(count) => Self::array("value", hull, count, children),
            None => Self { meaning, ..Self::parent("value", hull, "struct", children) },
        };
        Self { own: Some(span), ..field }
    }

    /// For `read`, which starts inside `span`, the file ends where `span` does.
    pub(crate) fn deferred(
        name: &'static str,
        span: Span,
        read: impl Fn(Input<'_>) -> Result<()> + 'static,
    ) -> Self {
        let deferred = Deferred { read: Box::new(read), fields: OnceCell::new() };
        Self::parent(name, span, "struct", Children::Deferred(Rc::new(deferred)))
    }

    /// The mark is kept `within` the part that was being read.
    pub(crate) fn fault(error: &Error, within: Span) -> Self {
        // An offset in an enclosing archive means nothing here.
        let (offset, cause) = match error.file() {
            None => (error.offset().unwrap_or(0), error.cause().to_owned()),
            Some(_) => (0, error.to_string()),
        };
        let span = Span::new(offset.clamp(within.start, within.end()), 0);
        Self::leaf("fault", span, "error", Role::Fault, Value::Text(cause))
    }

    /// Its name in the format.
    pub fn name(&self) -> &str {
        self.given_name.as_deref().map_or(self.name, String::as_str)
    }

    /// The name with its index, as in `vertices[3]`.
    pub fn label(&self) -> String {
        match self.index {
            Some(index) => format!("{}[{index}]", self.name()),
            None => self.name().to_owned(),
        }
    }

    /// The bytes that stand for this field: all of its span, or if its parts lie scattered among
    /// other things, only the first part.
    pub fn own_span(&self) -> Span {
        match &self.children {
            Children::Recorded(fields) if self.own.is_none() => {
                let filled: u64 = fields.iter().map(|field| field.own_span().len).sum();
                if filled == self.span.len { self.span } else { fields[0].own_span() }
            }
            _ => self.own.unwrap_or(self.span),
        }
    }
}

impl fmt::Debug for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {} = {:?} in {:?}", self.label(), self.type_name, self.value, self.span)
    }
}
