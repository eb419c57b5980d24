//! What the list says of one format.

use std::rc::Rc;

use crate::read::Input;
use crate::{Archive, Error, ErrorKind, Layer, Result, Source, text};

/// What a format is recognised by.
pub(crate) struct Clues<'a> {
    pub(crate) name: &'a str,
    /// The first two kilobytes.
    pub(crate) head: &'a [u8],
    pub(crate) size: u64,
    /// Whether `name` ends in one of the format's suffixes.
    pub(crate) has_suffix: bool,
    pub(crate) source: &'a dyn Source,
}

impl Clues<'_> {
    pub(crate) fn begins(&self, magic: &[u8]) -> bool {
        self.head.starts_with(magic)
    }

    pub(crate) fn is_binary(&self) -> bool {
        !text::looks_like_text(self.head)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Binary,
    Text,
    Oogl,
    Disc,
}

type Shared = Rc<dyn Source>;

#[derive(Clone, Copy)]
pub(super) enum Dissector {
    Flat(fn(Input<'_>) -> Result<()>),
    Layered(fn(Shared) -> Vec<Layer>),
}

pub(super) struct Row {
    pub(super) id: &'static str,
    pub(super) title: &'static str,
    pub(super) suffixes: &'static [&'static str],
    pub(super) sniff: fn(&Clues<'_>) -> bool,
    /// Whether a file that only has the suffix is a damaged one of these, not something else.
    pub(super) owns_suffix: bool,
    pub(super) is_big_endian: bool,
    pub(super) kind: Kind,
    pub(super) dissector: Dissector,
    pub(super) open: Option<fn(Shared) -> Result<Archive>>,
}

impl Row {
    pub(super) const UNREAD: Self = Self {
        id: "",
        title: "",
        suffixes: &[],
        sniff: |_| false,
        owns_suffix: true,
        is_big_endian: false,
        kind: Kind::Binary,
        dissector: Dissector::Flat(|_| Ok(())),
        open: None,
    };

    /// Stands for a format whose cargo feature is off.
    #[allow(dead_code)]
    pub(super) const LEFT_OUT: Self = Self::new(|_| {
        Err(Error::new(ErrorKind::Unsupported, "this format's cargo feature is off"))
    })
    .shares_suffix();

    pub(super) const fn new(parser: fn(Input<'_>) -> Result<()>) -> Self {
        Self { dissector: Dissector::Flat(parser), ..Self::UNREAD }
    }

    /// For a format that is compressed or scrambled.
    pub(super) const fn layered(layers: fn(Shared) -> Vec<Layer>) -> Self {
        Self { dissector: Dissector::Layered(layers), ..Self::UNREAD }
    }

    /// Says when the content is plainly of this format.
    pub(super) const fn when(self, sniff: fn(&Clues<'_>) -> bool) -> Self {
        Self { sniff, ..self }
    }

    /// Other programs use the suffix too, so it proves nothing.
    pub(super) const fn shares_suffix(self) -> Self {
        Self { owns_suffix: false, ..self }
    }

    pub(super) const fn big_endian(self) -> Self {
        Self { is_big_endian: true, ..self }
    }

    pub(super) const fn kind(self, kind: Kind) -> Self {
        Self { kind, ..self }
    }

    pub(super) const fn opens(self, open: fn(Shared) -> Result<Archive>) -> Self {
        Self { open: Some(open), ..self }
    }

    pub(super) fn has_suffix_of(&self, name: &str) -> bool {
        let suffix = name.rsplit_once('.').map_or("", |(_, suffix)| suffix);
        self.suffixes.iter().any(|known| known.eq_ignore_ascii_case(suffix))
    }
}

/// The row of a format whose parser takes a `Reader` over the whole file.
macro_rules! whole {
    ($parser:path) => {
        Row::new(|input| input.whole($parser).map(drop))
    };
}

/// Makes `Format`, and `ALL` and `ROWS` in the same order.
macro_rules! formats {
    ($(
        $(#[$doc:meta])* $($feature:literal)? $variant:ident $id:literal $title:literal
        [$($suffix:literal)*] => $row:expr;
    )*) => {
        /// A kind of file. One whose cargo feature is off is never detected, and cannot be read.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Format {$(
            #[doc = concat!($title, $(", `.", $suffix, "`",)* ".", $(" Feature `", $feature, "`.")?)]
            $(#[$doc])*
            $variant,
        )*}

        pub(super) const ALL: &[Format] = &[$(Format::$variant),*];

        pub(super) static ROWS: [Row; ALL.len()] = [$({
            #[cfg(all($(feature = $feature)?))]
            let row = $row;
            #[cfg(not(all($(feature = $feature)?)))]
            let row = Row::LEFT_OUT;
            Row { id: $id, title: $title, suffixes: &[$($suffix),*], ..row }
        }),*];
    };
}

pub(super) use {formats, whole};
