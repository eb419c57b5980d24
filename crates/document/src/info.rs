//! Keys and values that keep their order, for `info`.

use std::fmt;

use serde::{Serialize, Serializer};

#[derive(Clone, Debug, Default)]
pub struct Info(pub Vec<(&'static str, Value)>);

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Value {
    Null,
    Whole(u64),
    Single(f32),
    Double(f64),
    Text(String),
    List(Vec<Value>),
    #[serde(serialize_with = "in_order")]
    Map(Vec<(String, Value)>),
}

fn in_order<S: Serializer>(pairs: &[(String, Value)], out: S) -> Result<S::Ok, S::Error> {
    out.collect_map(pairs.iter().map(|(key, value)| (key, value)))
}

impl Value {
    pub fn map<const N: usize>(pairs: [(&str, Value); N]) -> Self {
        Self::Map(pairs.map(|(key, value)| (key.into(), value)).into())
    }
}

impl Info {
    pub fn add(&mut self, key: &'static str, value: impl Into<Value>) {
        self.0.push((key, value.into()));
    }

    pub fn add_some(&mut self, key: &'static str, value: Option<impl Into<Value>>) {
        self.0.extend(value.map(|value| (key, value.into())));
    }
}

impl Serialize for Info {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_map(self.0.iter().map(|(key, value)| (key, value)))
    }
}

/// For people: a whole number has a comma between thousands.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Null => Ok(()),
            Self::Whole(number @ ..1000) => number.fmt(f),
            Self::Whole(number) => write!(f, "{},{:03}", Self::Whole(number / 1000), number % 1000),
            Self::Single(number) => number.fmt(f),
            Self::Double(number) => number.fmt(f),
            Self::Text(text) => text.fmt(f),
            Self::List(items) => items.iter().try_for_each(|item| write!(f, "{item} ")),
            Self::Map(pairs) => pairs.iter().try_for_each(|(_, item)| write!(f, "{item} ")),
        }
    }
}

macro_rules! from {
    ($($variant:ident: $($type:ty),*;)*) => {$($(
        impl From<$type> for Value {
            fn from(value: $type) -> Self {
                Self::$variant(value.into())
            }
        }
    )*)*};
}

from! { Whole: u16, u32, u64; Single: f32; Double: f64; Text: &str, String; }

impl From<usize> for Value {
    fn from(count: usize) -> Self {
        Self::Whole(count as u64)
    }
}

impl<T: Into<Value>> From<Vec<T>> for Value {
    fn from(items: Vec<T>) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }
}

impl<T: Into<Value>, const N: usize> From<[T; N]> for Value {
    fn from(items: [T; N]) -> Self {
        Vec::from(items).into()
    }
}
