//! View options declared as data, so that the page can offer them without knowing any format.

use std::{collections::BTreeMap, str::FromStr};

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// Option values, keyed as they appear in links. A missing or unreadable value means the default.
pub type Options = BTreeMap<String, String>;

/// One option that the page offers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Control {
    /// The option's key in links.
    pub key: String,
    pub label: String,
    pub help: String,
    pub kind: ControlKind,
    pub default: String,
    /// Whether the file must be imported again for a change to show.
    pub reload: bool,
    /// Whether it is wanted seldom enough to be kept in a menu.
    pub minor: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum ControlKind {
    /// `"0"` or `"1"`.
    Toggle,
    Choice {
        options: Vec<Choice>,
    },
    Range {
        min: f64,
        max: f64,
        step: f64,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Choice {
    pub value: String,
    pub label: String,
    /// A CSS colour, `#rrggbb`, to show for this choice.
    pub swatch: Option<String>,
}

impl Choice {
    pub(crate) fn new(value: &str, label: &str) -> Self {
        Self { value: value.into(), label: label.into(), swatch: None }
    }
}

impl Control {
    pub(crate) fn toggle(key: &str, label: &str, help: &str, default: bool) -> Self {
        Self {
            key: key.into(),
            label: label.into(),
            help: help.into(),
            kind: ControlKind::Toggle,
            default: u8::from(default).to_string(),
            reload: false,
            minor: false,
        }
    }

    /// The first option is the default.
    pub(crate) fn choice(key: &str, label: &str, help: &str, options: Vec<Choice>) -> Self {
        Self {
            default: options[0].value.clone(),
            kind: ControlKind::Choice { options },
            ..Self::toggle(key, label, help, false)
        }
    }

    pub(crate) fn reloading(self) -> Self {
        Self { reload: true, ..self }
    }
}

pub(crate) fn read_toggle(options: &Options, key: &str, default: bool) -> bool {
    match options.get(key).map(String::as_str) {
        Some("0") => false,
        Some("1") => true,
        _ => default,
    }
}

/// The readable items of a comma-separated option.
pub(crate) fn list<T: FromStr>(options: &Options, key: &str) -> impl Iterator<Item = T> {
    let items = options.get(key).into_iter().flat_map(|list| list.split(','));
    items.filter_map(|item| item.trim().parse().ok())
}
