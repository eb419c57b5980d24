//! A template's types, with every name of a type or an enum looked up.

use std::cell::Cell;
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use super::expr::Expr;
use super::value::{Charset, Val};
use super::yaml::Node;
use crate::ByteOrder;

pub(super) type Enum = Rc<BTreeMap<i128, String>>;

#[derive(Default)]
pub(super) struct Spec {
    /// The name of each file, and its outermost type. The template's own comes first.
    pub(super) files: Vec<(String, usize)>,
    pub(super) types: Vec<Type>,
}

pub(super) struct Type {
    pub(super) name: String,
    pub(super) file: usize,
    pub(super) node: Rc<Node>,
    /// The type that it is declared in, and its key there.
    pub(super) outer: Option<(usize, Rc<Node>)>,
    pub(super) inner: HashMap<String, usize>,
    pub(super) enums: HashMap<String, Enum>,
    pub(super) params: Vec<String>,
    /// Its `seq`, and then its instances.
    pub(super) attrs: Vec<Attr>,
    pub(super) by_id: HashMap<String, usize>,
    pub(super) seq_len: usize,
    pub(super) endian: Endian,
    /// Once it is known, what [`Spec::bits_of`] gives.
    pub(super) bits: Cell<Option<Option<u64>>>,
}

pub(super) enum Endian {
    Fixed(ByteOrder),
    Switch(Switch<ByteOrder>),
    /// As whatever holds it.
    Inherited,
}

pub(super) struct Switch<T> {
    pub(super) on: Expr,
    /// The default has no expression, and comes last.
    pub(super) cases: Vec<(Option<Expr>, T)>,
}

pub(super) enum Kind {
    Bytes,
    /// Its name is `u1` to `f8`.
    Number(&'static str, Option<ByteOrder>),
    Bits(u32, ByteOrder),
    Text {
        ends_in_zero: bool,
    },
    User(usize, Vec<Expr>),
    Switch(Box<Switch<Kind>>),
}

#[derive(Default)]
pub(super) enum Size {
    #[default]
    Own,
    Given(Expr),
    Rest,
}

#[derive(Default)]
pub(super) enum Repeat {
    #[default]
    Once,
    Count(Expr),
    Until(Expr),
    ToEnd,
}

pub(super) enum Process {
    Xor(Expr),
    /// Left, or else right.
    Rotate(Expr, bool),
    Zlib,
}

pub(super) enum Check {
    /// `_`, compared by this sign with any of these.
    Against(&'static str, Vec<Expr>),
    Holds(Expr),
    InEnum,
}

pub(super) struct Attr {
    pub(super) id: Rc<String>,
    pub(super) line: u32,
    pub(super) kind: Kind,
    pub(super) condition: Option<Expr>,
    pub(super) repeat: Repeat,
    pub(super) size: Size,
    /// Whether its size is the same for every item.
    pub(super) is_steady: bool,
    pub(super) terminator: Option<Vec<u8>>,
    pub(super) includes: bool,
    pub(super) consumes: bool,
    pub(super) needs_terminator: bool,
    pub(super) pad: Option<u8>,
    pub(super) charset: Option<Charset>,
    pub(super) process: Option<Process>,
    pub(super) names: Option<Enum>,
    pub(super) checks: Vec<Check>,
    pub(super) parent: Option<Expr>,
    pub(super) pos: Option<Expr>,
    pub(super) io: Option<Expr>,
    pub(super) value: Option<Expr>,
}

pub(super) const NUMBERS: [&str; 10] = ["u1", "u2", "u4", "u8", "s1", "s2", "s4", "s8", "f4", "f8"];

pub(super) fn width(number: &str) -> u64 {
    (number.as_bytes()[1] - b'0').into()
}

pub(super) fn order_of(word: &str) -> Option<ByteOrder> {
    [("le", ByteOrder::Little), ("be", ByteOrder::Big)]
        .iter()
        .find(|it| it.0 == word)
        .map(|it| it.1)
}

impl Spec {
    /// A type, and those that it is declared in.
    pub(super) fn scopes(&self, scope: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(scope), |&it| Some(self.types[it].outer.as_ref()?.0))
    }

    /// What the nearest `meta` gives for `key`.
    pub(super) fn meta(&self, scope: usize, key: &str) -> Option<&Rc<Node>> {
        self.scopes(scope).find_map(|it| self.types[it].node.get("meta")?.get(key))
    }

    fn find_type(&self, scope: usize, path: &[&str]) -> Option<usize> {
        let (first, rest) = path.split_first()?;
        let is_named = |&it: &usize| self.types[it].name == *first;
        let near = self
            .scopes(scope)
            .flat_map(|it| [self.types[it].inner.get(*first).copied(), Some(it).filter(is_named)]);
        let imported = self.files.iter().map(|it| it.1).filter(is_named);
        let descend = |top| {
            rest.iter().try_fold(top, |it: usize, name| self.types[it].inner.get(*name).copied())
        };
        near.flatten().chain(imported).find_map(descend)
    }

    pub(super) fn find_enum(&self, scope: usize, path: &[&str]) -> Result<Enum, String> {
        let found = match path {
            [name] => self.scopes(scope).find_map(|it| self.types[it].enums.get(*name)),
            [way @ .., name] => {
                self.find_type(scope, way).and_then(|it| self.types[it].enums.get(*name))
            }
            [] => None,
        };
        found.cloned().ok_or_else(|| format!("there is no enum {}", path.join("::")))
    }

    pub(super) fn kind(
        &self,
        scope: usize,
        path: &[&str],
        arguments: Vec<Expr>,
    ) -> Result<Kind, String> {
        if let [word] = *path {
            let order = word.get(word.len().saturating_sub(2)..).and_then(order_of);
            let stem = &word[..word.len() - 2 * usize::from(order.is_some())];
            if let Some(number) = NUMBERS.iter().find(|&&it| it == stem) {
                return Ok(Kind::Number(number, order));
            }
            if let Some(count @ 1..=64) = stem.strip_prefix('b').and_then(|it| it.parse().ok()) {
                let usual = self.meta(scope, "bit-endian").and_then(|it| order_of(it.text().ok()?));
                return Ok(Kind::Bits(count, order.or(usual).unwrap_or(ByteOrder::Big)));
            }
            if matches!(word, "str" | "strz") {
                return Ok(Kind::Text { ends_in_zero: word == "strz" });
            }
        }
        let name = path.join("::");
        let index =
            self.find_type(scope, path).ok_or_else(|| format!("there is no type {name}"))?;
        Ok(Kind::User(index, arguments))
    }

    /// Its size, if no file can alter that.
    pub(super) fn bits_of(&self, kind: &Kind, depth: usize) -> Option<u64> {
        let own = match *kind {
            Kind::Number(name, _) => return Some(8 * width(name)),
            Kind::Bits(count, _) => return Some(count.into()),
            Kind::User(index, _) if depth < 64 => &self.types[index],
            _ => return None,
        };
        if let Some(known) = own.bits.get() {
            return known;
        }
        // A type that holds itself has none.
        own.bits.set(Some(None));
        let constant = |it: &Expr| {
            if let Expr::Constant(Val::Int(it)) = it { u64::try_from(*it).ok() } else { None }
        };
        let bits = own.attrs[..own.seq_len].iter().try_fold(0_u64, |sum, attr| {
            let each = match &attr.size {
                _ if attr.condition.is_some() => None,
                Size::Given(size) => constant(size)?.checked_mul(8),
                Size::Own if attr.terminator.is_none() => self.bits_of(&attr.kind, depth + 1),
                _ => None,
            };
            let count = match &attr.repeat {
                Repeat::Once => 1,
                Repeat::Count(count) => constant(count)?,
                _ => return None,
            };
            let start = if matches!(attr.kind, Kind::Bits(..)) {
                sum
            } else {
                sum.checked_next_multiple_of(8)?
            };
            start.checked_add(each?.checked_mul(count)?)
        });
        own.bits.set(Some(bits));
        bits
    }
}
