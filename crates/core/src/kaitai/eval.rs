//! What an expression comes to.

use std::cmp::Ordering;
use std::rc::Rc;

use super::expr::Expr;
use super::object::Object;
use super::spec::{Kind, Switch};
use super::stream::Stream;
use super::value::{Charset, Fault, Outcome, Val};
use crate::Span;

#[derive(Clone, Copy)]
pub(super) struct Env<'a> {
    pub(super) object: &'a Rc<Object>,
    /// `_index`.
    pub(super) index: Option<u64>,
    /// `_`.
    pub(super) current: Option<&'a Val>,
}

fn lacks(what: &str, name: &str) -> Fault {
    Fault::new(format!("{what} has no {name}"))
}

fn count(number: impl TryInto<i128>) -> Val {
    Val::Int(number.try_into().unwrap_or(0))
}

impl<'a> Env<'a> {
    pub(super) fn of(object: &'a Rc<Object>) -> Self {
        Self { object, index: None, current: None }
    }

    pub(super) fn contents(self, bytes: &Stream) -> Outcome<Vec<u8>> {
        self.object.run.spend(bytes.size / 4)?;
        bytes.with(Span::new(0, bytes.size), <[u8]>::to_vec)
    }

    fn text(self, text: String) -> Outcome {
        self.object.run.spend(text.len() as u64).map(|()| Val::Text(text.into()))
    }

    pub(super) fn choose<T>(self, switch: &Switch<T>) -> Outcome<Option<&T>> {
        let on = self.eval(&switch.on)?;
        for (case, outcome) in &switch.cases {
            if case
                .as_ref()
                .map_or(Ok(true), |it| self.apply("==", &on, &self.eval(it)?)?.truth())?
            {
                return Ok(Some(outcome));
            }
        }
        Ok(None)
    }

    pub(super) fn eval(self, expr: &Expr) -> Outcome {
        match expr {
            Expr::Constant(value) => Ok(value.clone()),
            _ => self.object.run.nested(|| self.compound(expr)),
        }
    }

    fn all(self, exprs: &[Expr]) -> Outcome<Vec<Val>> {
        self.object.run.spend(exprs.len() as u64)?;
        exprs.iter().map(|it| self.eval(it)).collect()
    }

    fn compound(self, expr: &Expr) -> Outcome {
        match expr {
            Expr::Constant(value) => Ok(value.clone()),
            Expr::Name(name) => self.name(name),
            Expr::Member(of, name, _) if name == "_sizeof" => self.size_of(of),
            Expr::Member(of, name, given) => self.member(&self.eval(of)?, name, &self.all(given)?),
            Expr::Index(pair) => self.at(&self.eval(&pair[0])?, self.eval(&pair[1])?.int()?),
            Expr::Unary(sign, of) => unary(sign, self.eval(of)?),
            Expr::Binary(sign @ ("and" | "or"), pair) => match self.eval(&pair[0])?.truth()? {
                first if first == (*sign == "or") => Ok(Val::Bool(first)),
                _ => self.eval(&pair[1])?.truth().map(Val::Bool),
            },
            Expr::Binary(sign, pair) => {
                self.apply(sign, &self.eval(&pair[0])?, &self.eval(&pair[1])?)
            }
            Expr::Choice(three) => {
                self.eval(&three[if self.eval(&three[0])?.truth()? { 1 } else { 2 }])
            }
            Expr::Array(items) => self.array(items),
            Expr::AsBytes(of) => as_bytes(self.eval(of)?),
            Expr::Joined(parts) => self.joined(parts),
            Expr::SizeOf(kind, unit) => self.fixed_size(kind, *unit),
        }
    }

    fn array(self, items: &[Expr]) -> Outcome {
        let items = self.all(items)?;
        // Each level could double what is shown of it.
        let is_nested = |it: &Val| matches!(it, Val::Array(inner) if inner.iter().any(|it| matches!(it, Val::Array(_))));
        match items.iter().any(is_nested) {
            true => Err(Fault::limit("arrays nest deeper than the limit of 2")),
            false => Ok(Val::Array(items.into())),
        }
    }

    fn joined(self, parts: &[Expr]) -> Outcome {
        let mut text = String::new();
        for part in self.all(parts)? {
            let Val::Text(part) = self.member(&part, "to_s", &[])? else { continue };
            self.object.run.spend(part.len() as u64)?;
            text += &part;
        }
        self.text(text)
    }

    fn fixed_size(self, kind: &Kind, unit: u64) -> Outcome {
        let bits = self.object.run.spec.bits_of(kind, 0);
        bits.map(|it| count(it.div_ceil(unit)))
            .ok_or_else(|| Fault::new("this type has no fixed size"))
    }

    fn name(self, name: &str) -> Outcome {
        let outside = || Fault::new(format!("{name} means nothing here"));
        match name {
            "_" => self.current.cloned().ok_or_else(outside),
            "_index" => self.index.map(count).ok_or_else(outside),
            "_sizeof" => self.fixed_size(&Kind::User(self.object.type_index, Vec::new()), 8),
            _ => field(self.object, name),
        }
    }

    fn size_of(self, expr: &Expr) -> Outcome {
        let (holder, name) = match expr {
            Expr::Name(name) => (Val::Object(self.object.clone()), name),
            Expr::Member(of, name, _) => (self.eval(of)?, name),
            _ => (Val::Absent, &String::new()),
        };
        if let Val::Object(object) = &holder
            && let Some(&index) = object.kind().by_id.get(name)
            && object.kind().attrs[index].value.is_none()
            && let Ok(slot) = object.get(index)
            && slot.span.len > 0
        {
            return Ok(count(slot.span.len));
        }
        match self.eval(expr)? {
            Val::Object(object) => self.fixed_size(&Kind::User(object.type_index, Vec::new()), 8),
            Val::Bytes(bytes) => Ok(count(bytes.size)),
            other => Err(lacks(other.noun(), "_sizeof")),
        }
    }

    fn len(self, of: &Val) -> Outcome<u64> {
        match of {
            Val::Bytes(bytes) => Ok(bytes.size),
            Val::Array(items) => Ok(items.len() as u64),
            Val::List(list) => Ok(list.count.get()),
            _ => of.is_not("an array"),
        }
    }

    fn at(self, of: &Val, index: i128) -> Outcome {
        let len = self.len(of)?;
        let Some(index) = u64::try_from(index).ok().filter(|&it| it < len) else {
            return Err(Fault::new(format!("there is no item {index} among {len}")));
        };
        match of {
            Val::Bytes(bytes) => bytes.with(Span::new(index, 1), |it| count(it[0])),
            Val::List(list) => list.get(index),
            Val::Array(items) => Ok(items[index as usize].clone()),
            _ => of.is_not("an array"),
        }
    }

    fn member(self, of: &Val, name: &str, given: &[Val]) -> Outcome {
        match (of, name, given) {
            (Val::Object(object), ..) => field(object, name),
            _ => self.method(of, name, given),
        }
    }

    /// Apart from [`Self::member`], so that its frame is not on the stack of a deep recursion.
    #[inline(never)]
    fn method(self, of: &Val, name: &str, given: &[Val]) -> Outcome {
        if let Val::Text(text) = of {
            self.object.run.spend(text.len() as u64 / 4)?;
        }
        Ok(match (of, name, given) {
            (Val::Io(io), "size", _) => count(io.size),
            (Val::Io(io), "pos", _) => count(io.pos()),
            (Val::Io(io), "eof", _) => Val::Bool(io.is_at_end()),
            (Val::Int(_) | Val::Float(_) | Val::Bool(_), "to_s", _) => Val::Text(of.shown().into()),
            (Val::Int(number) | Val::Enum(number, _), "to_i", _) => Val::Int(*number),
            (Val::Float(number), "to_i", _) => Val::Int(*number as i128),
            (Val::Bool(truth), "to_i", _) => count(*truth),
            (Val::Text(_), "to_s", _) => of.clone(),
            (Val::Text(text), "length", _) => count(text.chars().count()),
            (Val::Text(text), "reverse", _) => self.text(text.chars().rev().collect())?,
            (Val::Text(text), "substring", [from, to]) => {
                let [from, to] =
                    [from.amount()?, to.amount()?].map(|it| it.min(text.len() as u64) as usize);
                self.text(text.chars().take(to).skip(from).collect())?
            }
            (Val::Text(text), "to_i", _) => {
                let radix = given.first().map_or(Ok(10), Val::int)?;
                let number = (2..=36)
                    .contains(&radix)
                    .then(|| i128::from_str_radix(text.trim(), radix as u32).ok());
                Val::Int(number.flatten().ok_or_else(|| {
                    Fault::new(format!("{} is no number in base {radix}", of.shown()))
                })?)
            }
            (Val::Bytes(bytes), "to_s", [Val::Text(name)]) => {
                Val::Text(Charset::named(name).map_err(Fault::new)?.decode(&self.contents(bytes)?))
            }
            (Val::Bytes(_) | Val::Array(_) | Val::List(_), ..) => match name {
                "size" | "length" => count(self.len(of)?),
                "first" => self.at(of, 0)?,
                "last" => self.at(of, i128::from(self.len(of)?) - 1)?,
                "min" | "max" => (1..self.len(of)?).try_fold(self.at(of, 0)?, |best, index| {
                    self.object.run.spend(1)?;
                    let own = self.at(of, index.into())?;
                    let wins =
                        self.apply(if name == "min" { "<" } else { ">" }, &own, &best)?.truth()?;
                    Outcome::Ok(if wins { own } else { best })
                })?,
                _ => return Err(lacks(of.noun(), name)),
            },
            _ => return Err(lacks(of.noun(), name)),
        })
    }

    #[inline(never)]
    pub(super) fn apply(self, sign: &str, left: &Val, right: &Val) -> Outcome {
        let real = |it: &Val| {
            if let Val::Float(number) = it { Ok(*number) } else { it.int().map(|it| it as f64) }
        };
        let order = match (left, right) {
            (Val::Int(a) | Val::Enum(a, _), Val::Int(b) | Val::Enum(b, _)) => {
                match arithmetic(sign, *a, *b) {
                    Some(number) => return number.map(Val::Int),
                    None => Some(a.cmp(b)),
                }
            }
            (Val::Float(_), Val::Int(_) | Val::Float(_)) | (Val::Int(_), Val::Float(_)) => {
                match (sign, real(left)?, real(right)?) {
                    ("+", a, b) => return Ok(Val::Float(a + b)),
                    ("-", a, b) => return Ok(Val::Float(a - b)),
                    ("*", a, b) => return Ok(Val::Float(a * b)),
                    ("/", a, b) => return Ok(Val::Float(a / b)),
                    (_, a, b) => a.partial_cmp(&b),
                }
            }
            (Val::Text(a), Val::Text(b)) if sign == "+" => return self.text([&**a, b].concat()),
            (Val::Text(a), Val::Text(b)) => {
                self.object.run.spend(a.len().min(b.len()) as u64 / 16)?;
                Some(a.cmp(b))
            }
            (Val::Bool(a), Val::Bool(b)) => Some(a.cmp(b)),
            (Val::Bytes(a), Val::Bytes(b)) if a.size != b.size && matches!(sign, "==" | "!=") => {
                None
            }
            (Val::Bytes(a), Val::Bytes(b)) => Some(self.contents(a)?.cmp(&self.contents(b)?)),
            _ => {
                return Err(Fault::new(format!(
                    "{sign} does not go between {} and {}",
                    left.noun(),
                    right.noun()
                )));
            }
        };
        Ok(Val::Bool(match sign {
            "==" => order.is_some_and(Ordering::is_eq),
            "!=" => order.is_none_or(Ordering::is_ne),
            "<" => order.is_some_and(Ordering::is_lt),
            "<=" => order.is_some_and(Ordering::is_le),
            ">" => order.is_some_and(Ordering::is_gt),
            ">=" => order.is_some_and(Ordering::is_ge),
            _ => return Err(Fault::new(format!("{sign} does not apply to {}", left.noun()))),
        }))
    }
}

fn field(object: &Rc<Object>, name: &str) -> Outcome {
    let kind = object.kind();
    if let Some(&index) = kind.by_id.get(name) {
        return Ok(object.get(index)?.value);
    }
    let found = match name {
        // Its place is where its fields end.
        "_io" => {
            object.read().ok();
            Some(Val::Io(object.io.clone()))
        }
        "_parent" => object.parent.clone().map(Val::Object),
        "_root" => object.root.upgrade().map(Val::Object),
        _ => {
            kind.params.iter().zip(&object.arguments).find(|it| it.0 == name).map(|it| it.1.clone())
        }
    };
    found.ok_or_else(|| lacks(if kind.name.is_empty() { "the template" } else { &kind.name }, name))
}

fn unary(sign: &str, of: Val) -> Outcome {
    Ok(match (sign, &of) {
        ("not", _) => Val::Bool(!of.truth()?),
        ("-", Val::Float(number)) => Val::Float(-number),
        ("-", _) => Val::Int(of.int()?.wrapping_neg()),
        ("~", _) => Val::Int(!of.int()?),
        _ => of,
    })
}

fn as_bytes(of: Val) -> Outcome {
    let Val::Array(items) = of else { return Ok(of) };
    Ok(Val::bytes(items.iter().map(|it| Ok(it.int()? as u8)).collect::<Outcome<_>>()?))
}

/// `None` for a comparison. Division rounds down.
fn arithmetic(sign: &str, a: i128, b: i128) -> Option<Outcome<i128>> {
    let floor = || Some(a.checked_div(b)? - i128::from(a % b != 0 && (a < 0) != (b < 0)));
    let bits = u32::try_from(b).ok().filter(|&it| it < 127);
    let number = match sign {
        "+" => a.checked_add(b),
        "-" => a.checked_sub(b),
        "*" => a.checked_mul(b),
        "/" => floor(),
        "%" => floor().and_then(|it| a.checked_sub(it.checked_mul(b)?)),
        "&" => Some(a & b),
        "|" => Some(a | b),
        "^" => Some(a ^ b),
        "<<" => bits.and_then(|it| a.checked_mul(1 << it)),
        ">>" => bits.map(|it| a >> it),
        _ => return None,
    };
    Some(number.ok_or_else(|| Fault::new(format!("{a} {sign} {b} has no value"))))
}
