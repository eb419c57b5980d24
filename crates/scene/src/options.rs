//! Options, each declared once as a [`Key`]. Its link key, its control, `--set` and the error that
//! gives all come from that.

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
    /// Another key and its value, without which it has no effect and is not shown.
    pub needs: Option<(String, String)>,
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
    pub fn new(value: impl ToString, label: impl ToString) -> Self {
        Self { value: value.to_string(), label: label.to_string(), swatch: None }
    }
}

/// The one declaration of an option.
#[derive(Clone, Copy)]
pub struct Key {
    /// As in links.
    pub name: &'static str,
    pub takes: Takes,
    pub default: &'static str,
    label: &'static str,
    help: &'static str,
    reload: bool,
}

#[derive(Clone, Copy)]
pub enum Takes {
    Toggle,
    /// Values, with their labels.
    OneOf(&'static [(&'static str, &'static str)]),
    Range {
        min: f64,
        max: f64,
        step: f64,
    },
    /// A whole number from 0 to this.
    UpTo(u32),
    /// Separated by commas, as the next are.
    WholeNumbers,
    Numbers,
    Text,
    /// Whatever passes the test, and how to describe that.
    Form(fn(&str) -> bool, &'static str),
}

/// Declares options as constants, and `KEYS` as the list of them.
#[macro_export]
macro_rules! keys {
    ($($(#[$doc:meta])* $name:ident = $key:expr;)*) => {
        $($(#[$doc])* pub const $name: $crate::Key = $key;)*
        pub const KEYS: &[$crate::Key] = &[$($name),*];
    };
}

impl Key {
    pub const fn new(name: &'static str, takes: Takes) -> Self {
        let default = if let Takes::OneOf([(first, _), ..]) = takes { *first } else { "" };
        Self { name, takes, default, label: "", help: "", reload: false }
    }

    pub const fn toggle(name: &'static str, default: bool) -> Self {
        Self::new(name, Takes::Toggle).or(if default { "1" } else { "0" })
    }

    pub const fn or(self, default: &'static str) -> Self {
        Self { default, ..self }
    }

    pub const fn labelled(self, label: &'static str, help: &'static str) -> Self {
        Self { label, help, ..self }
    }

    /// For one that is read as the file is imported.
    pub const fn reloading(self) -> Self {
        Self { reload: true, ..self }
    }

    pub fn text<'a>(&self, options: &'a Options) -> Option<&'a str> {
        options.get(self.name).map(String::as_str)
    }

    /// The readable items of a comma-separated value.
    pub fn list<'a, T: FromStr>(
        &self,
        options: &'a Options,
    ) -> impl Iterator<Item = T> + use<'a, T> {
        let items = self.text(options).into_iter().flat_map(|list| list.split(','));
        items.filter_map(|item| item.trim().parse().ok())
    }

    /// The value, if there is one and it will do.
    pub fn given<'a>(&self, options: &'a Options) -> Option<&'a str> {
        self.text(options).map(str::trim).filter(|text| self.accepts(text))
    }

    pub fn given_toggle(&self, options: &Options) -> Option<bool> {
        self.given(options).map(|text| text == "1")
    }

    pub fn get<'a>(&self, options: &'a Options) -> &'a str {
        self.given(options).unwrap_or(self.default)
    }

    pub fn is_on(&self, options: &Options) -> bool {
        self.get(options) == "1"
    }

    pub fn whole(&self, options: &Options) -> u32 {
        self.get(options).parse().unwrap_or(0)
    }

    /// One that is out of range counts as the nearer end.
    pub fn number(&self, options: &Options) -> Option<f64> {
        let given = self.list(options).next().filter(|number: &f64| number.is_finite());
        let number = given.or(self.default.parse().ok())?;
        let Takes::Range { min, max, .. } = self.takes else { return Some(number) };
        Some(number.clamp(min, max))
    }

    pub fn set(&self, options: &mut Options, value: impl ToString) {
        options.insert(self.name.into(), value.to_string());
    }

    /// Options that hold this alone.
    pub fn with(&self, value: impl ToString) -> Options {
        [(self.name.into(), value.to_string())].into()
    }

    fn accepts(&self, text: &str) -> bool {
        let mut items = text.split(',').map(str::trim).filter(|item| !item.is_empty());
        match self.takes {
            Takes::Toggle => matches!(text, "0" | "1"),
            Takes::OneOf(choices) => choices.iter().any(|(value, _)| *value == text),
            Takes::Range { min, max, .. } => text.parse().is_ok_and(|n| (min..=max).contains(&n)),
            Takes::UpTo(most) => text.parse().is_ok_and(|number: u32| number <= most),
            Takes::WholeNumbers => items.all(|item| item.parse::<u32>().is_ok()),
            Takes::Numbers => items.all(|item| item.parse().is_ok_and(f64::is_finite)),
            Takes::Text => true,
            Takes::Form(test, _) => test(text),
        }
    }

    /// What it takes, unless `text` will do. An empty value asks for the default.
    pub fn refusal(&self, text: &str) -> Option<String> {
        (!text.is_empty() && !self.accepts(text)).then(|| match self.takes {
            Takes::Toggle => "0 or 1".into(),
            Takes::OneOf(choices) => {
                let values: Vec<_> = choices.iter().map(|choice| choice.0).collect();
                format!("one of {}", values.join(", "))
            }
            Takes::Range { min, max, .. } => format!("a number from {min} to {max}"),
            Takes::UpTo(most) => format!("a whole number from 0 to {most}"),
            Takes::WholeNumbers => "whole numbers, separated by commas".into(),
            Takes::Numbers => "numbers, separated by commas".into(),
            Takes::Text => "text".into(),
            Takes::Form(_, form) => form.into(),
        })
    }

    pub fn control(&self) -> Control {
        let Self { name, label, help, default, reload, .. } = *self;
        let kind = match self.takes {
            Takes::OneOf(choices) => ControlKind::Choice {
                options: choices.iter().map(|(value, label)| Choice::new(value, label)).collect(),
            },
            Takes::Range { min, max, step } => ControlKind::Range { min, max, step },
            _ => ControlKind::Toggle,
        };
        let [key, label, help, default] = [name, label, help, default].map(String::from);
        Control { key, label, help, kind, default, reload, minor: false, needs: None }
    }

    /// For choices that depend on the file. The first is the default.
    pub fn control_of(&self, choices: impl IntoIterator<Item = Choice>) -> Control {
        let options: Vec<_> = choices.into_iter().collect();
        let default = options[0].value.clone();
        Control { default, kind: ControlKind::Choice { options }, ..self.control() }
    }
}
