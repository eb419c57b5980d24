//! TDF, the text of unit, weapon, feature and map definitions.

mod parser;
mod slips;

pub(crate) use parser::{read, sniff};

use crate::read::Reader;
use crate::{Result, Span, Warning};

/// A TDF, FBI, OTA, GUI or TSF file.
///
/// ```
/// use hexcavate_core::ta::Tdf;
///
/// let tdf = Tdf::parse(b"[UNITINFO] { Name=Mattock; MaxDamage=900.5; }")?;
/// let unit = tdf.root.section("unitinfo").unwrap();
/// assert_eq!((unit.get("name"), unit.integer("MaxDamage")), (Some("Mattock"), Some(900)));
/// # Ok::<(), hexcavate_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tdf {
    /// The whole file, as a section with no name.
    pub root: Section,
    /// What is damaged, and how it was read.
    pub warnings: Vec<Warning>,
}

/// `[name] { … }`.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Section {
    /// As written.
    pub name: String,
    /// From the `[` to the `}`.
    pub span: Span,
    /// In order, repeated keys included.
    pub settings: Vec<Setting>,
    /// In order, repeated names included.
    pub sections: Vec<Section>,
}

/// `key=value;`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Setting {
    /// As written.
    pub key: String,
    /// Without comments, or space at either end.
    pub value: String,
    /// From the key to the `;`.
    pub span: Span,
}

impl Section {
    /// The first section of this name, in any case.
    pub fn section(&self, name: &str) -> Option<&Self> {
        self.sections.iter().find(|section| section.name.eq_ignore_ascii_case(name))
    }

    /// The last setting of this key, in any case, which is the one that the game uses.
    pub fn setting(&self, key: &str) -> Option<&Setting> {
        self.settings.iter().rfind(|setting| setting.key.eq_ignore_ascii_case(key))
    }

    /// A value, unless it is empty.
    pub fn get(&self, key: &str) -> Option<&str> {
        self.setting(key).map(|setting| setting.value.as_str()).filter(|value| !value.is_empty())
    }

    /// The number that a value starts with, or 0, as the game reads it.
    pub fn number(&self, key: &str) -> Option<f64> {
        let value = self.get(key)?;
        let digits =
            |from: usize| from + value[from..].bytes().take_while(u8::is_ascii_digit).count();
        let whole = digits(usize::from(value.starts_with(['+', '-'])));
        let end = if value[whole..].starts_with('.') { digits(whole + 1) } else { whole };
        Some(value[..end].parse().unwrap_or(0.0))
    }

    /// [`number`](Self::number), without its fraction.
    pub fn integer(&self, key: &str) -> Option<i32> {
        self.number(key).map(|number| number as i32)
    }
}

impl Tdf {
    /// Reads what can be read. Only passing one of the [`limits`](crate::limits) is an error.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        read(&mut Reader::new(bytes))
    }
}
