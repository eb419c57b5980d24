//! The kinds of file, and what can be done with any of them.

mod row;
mod rows;

use std::rc::Rc;

pub(crate) use row::Clues;
use row::{Dissector, Kind, Row};
pub use rows::Format;

use crate::read::Input;
use crate::{Archive, Error, ErrorKind, Layer, Result, Source, Span, text};

impl Format {
    /// Every format, in the order in which [`detect`](Self::detect) tries them.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        rows::ALL.iter().copied()
    }

    /// Recognises a file by its content first and by its name second.
    pub fn detect(name: &str, source: &dyn Source) -> Result<Self> {
        let (head, size) = (source.read(Span::new(0, 2048))?, source.size());
        let by_content = Self::all().find(|format| {
            let has_suffix = format.row().has_suffix_of(name);
            (format.row().sniff)(&Clues { name, head: &head, size, has_suffix, source })
        });
        #[cfg(feature = "oogl")]
        if by_content.is_none()
            && let Some(format) = crate::oogl::parse::sniff::detect(name, source, &head)?
        {
            return Ok(format);
        }
        // Mario Kart's courses have a .kmp of their own.
        let is_owned = |format: &Self| format.row().owns_suffix && !head.starts_with(b"RKMD");
        let has_suffix = |format: &Self| format.row().has_suffix_of(name);
        Ok(match by_content.or_else(|| Self::all().filter(is_owned).find(has_suffix)) {
            Some(format) => format,
            None if text::looks_like_text(&head) => Self::Text,
            None => Self::Unknown,
        })
    }

    /// A guess from the name alone, for listings, which must not read every file.
    pub fn from_name(name: &str) -> Self {
        Self::all().find(|format| format.row().has_suffix_of(name)).unwrap_or(Self::Unknown)
    }

    fn row(self) -> &'static Row {
        &rows::ROWS[self as usize]
    }

    /// A short name that does not change, such as `3do`.
    pub fn id(self) -> &'static str {
        self.row().id
    }

    /// A name for people, such as `3DO model`.
    pub fn title(self) -> &'static str {
        self.row().title
    }

    /// Whether its numbers have their high byte first.
    pub fn is_big_endian(self) -> bool {
        self.row().is_big_endian
    }

    /// Whether files of this format are read by `oogl::Document`.
    pub fn is_oogl(self) -> bool {
        self.row().kind == Kind::Oogl
    }

    /// Whether files of this format are lines of text. OOGL may have BINARY data among them.
    pub fn is_text(self) -> bool {
        matches!(self.row().kind, Kind::Text | Kind::Oogl)
    }

    /// Whether files of this format hold other files.
    pub fn is_archive(self) -> bool {
        self.row().open.is_some()
    }

    /// Whether files of this format are a GameCube or Wii disc, in any of its encodings.
    pub fn is_disc(self) -> bool {
        self.row().kind == Kind::Disc
    }

    /// Reads the directory of a file of this format.
    pub fn open_archive(self, source: Rc<dyn Source>) -> Result<Archive> {
        match self.row().open {
            Some(open) => open(source),
            None => Err(Error::new(ErrorKind::Unsupported, "this is not a folder or an archive")),
        }
    }

    /// The ways to look at a file of this format. The first is [`Layer::DECODED`].
    pub fn layers(self, source: Rc<dyn Source>) -> Vec<Layer> {
        self.layers_in_game(source, None)
    }

    /// As [`layers`](Self::layers), for a file whose game is known, such as `twilight-princess`.
    /// Some games share a format but not its records.
    pub fn layers_in_game(self, source: Rc<dyn Source>, game: Option<&str>) -> Vec<Layer> {
        match (self.row().dissector, game.map(str::to_owned)) {
            (Dissector::Layered(layers), _) => layers(source),
            (Dissector::Flat(parser), game) => {
                let parser = move |input: Input<'_>| parser(input.in_game(game.as_deref()));
                vec![Layer::decoded(source, parser)]
            }
        }
    }
}
