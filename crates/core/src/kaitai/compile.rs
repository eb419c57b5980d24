//! From `.ksy` files to a [`Spec`].

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use super::Import;
use super::expr::{Expr, Parser, integer};
use super::spec::{Attr, Check, Endian, Kind, Process, Repeat, Size, Spec, Switch, Type, order_of};
use super::value::{Charset, Val};
use super::yaml::{self, Node};
use crate::{Error, ErrorKind, Result};

const LARGEST: usize = 4 << 20;
const MOST_FILES: usize = 256;
const TYPE_KEYS: &str = "meta params seq instances types enums to-string";
const META_KEYS: &str = "id title application file-extension xref tags license ks-version ks-debug \
    ks-opaque-types ks-zero-copy-substream imports encoding endian bit-endian";
const ATTR_KEYS: &str = "id type size size-eos contents repeat repeat-expr repeat-until if enum \
    encoding terminator include consume eos-error pad-right process valid parent pos io value";

pub(super) fn compile(name: &str, text: &str, import: &mut Import<'_>) -> Result<Spec> {
    let (mut spec, mut files) = (Spec::default(), vec![(name.to_owned(), text.to_owned())]);
    while let Some((name, text)) = files.get(spec.files.len()).cloned() {
        let mut add = || {
            if text.len() > LARGEST || files.len() > MOST_FILES {
                let cause = format!("a template is limited to {MOST_FILES} files of 4 MiB");
                return Err(Error::new(ErrorKind::Limit, cause));
            }
            let root = yaml::parse(text.trim_start_matches('\u{feff}'))?;
            let meta = root.get("meta");
            let id = meta.and_then(|it| it.get("id")).map(|it| it.text()).transpose()?;
            spec.files.push((name.clone(), spec.types.len()));
            declare(&mut spec, id.unwrap_or(""), &root, None)?;
            for wanted in meta.map_or(Ok(&[][..]), |it| it.items_of("imports"))? {
                let found =
                    import(&name, wanted.text()?).map_err(|it| wanted.fault(it.to_string()))?;
                if files.iter().all(|it| it.0 != found.0) {
                    files.push(found);
                }
            }
            Ok(())
        };
        add().map_err(|error| error.in_file(&name))?;
    }
    for scope in 0..spec.types.len() {
        let blame = |error: Error| error.in_file(&spec.files[spec.types[scope].file].0);
        let (endian, attrs, by_id) = Scope { spec: &spec, scope }.members().map_err(blame)?;
        let own = &mut spec.types[scope];
        (own.endian, own.attrs, own.by_id) = (endian, attrs, by_id);
    }
    Ok(spec)
}

/// Enters a type and those inside it, so that any can then be named from anywhere.
fn declare(
    spec: &mut Spec,
    name: &str,
    node: &Rc<Node>,
    outer: Option<(usize, Rc<Node>)>,
) -> Result<()> {
    node.allow(TYPE_KEYS)?;
    node.get("meta").map(|it| it.allow(META_KEYS)).transpose()?;
    let mut enums = HashMap::new();
    for [name, values] in node.pairs_of("enums")? {
        let mut labels = BTreeMap::new();
        for [number, label] in values.pairs()? {
            let number =
                integer(number.text()?).ok_or_else(|| number.fault("expected a whole number"))?;
            labels.insert(number, label.get("id").unwrap_or(label).text()?.to_owned());
        }
        enums.insert(name.text()?.to_owned(), Rc::new(labels));
    }
    let id = |it: &Rc<Node>| {
        Ok(it.get("id").ok_or_else(|| it.fault("a parameter needs an id"))?.text()?.to_owned())
    };
    let index = spec.types.len();
    spec.types.push(Type {
        name: name.into(),
        file: spec.files.len() - 1,
        node: node.clone(),
        outer,
        inner: HashMap::new(),
        enums,
        params: node.items_of("params")?.iter().map(id).collect::<Result<_>>()?,
        attrs: Vec::new(),
        by_id: HashMap::new(),
        seq_len: node.items_of("seq")?.len(),
        endian: Endian::Inherited,
        bits: Default::default(),
    });
    for [key, inner] in node.pairs_of("types")? {
        let next = spec.types.len();
        if spec.types[index].inner.insert(key.text()?.into(), next).is_some() {
            return Err(key.fault("another type has this name"));
        }
        declare(spec, key.text()?, inner, Some((index, key.clone())))?;
    }
    Ok(())
}

struct Scope<'a> {
    spec: &'a Spec,
    scope: usize,
}

fn flag(node: &Node, key: &str, usual: bool) -> Result<bool> {
    let Some(value) = node.get(key) else { return Ok(usual) };
    value.text()?.to_ascii_lowercase().parse().map_err(|_| value.fault("expected true or false"))
}

fn byte(node: &Node) -> Result<u8> {
    let number = integer(node.text()?).filter(|it| (-128..256).contains(it));
    number.map(|it| it as u8).ok_or_else(|| node.fault("expected a byte, from 0 to 255"))
}

/// A string, or a list of strings and bytes.
fn bytes(node: &Node, is_item: bool) -> Result<Vec<u8>> {
    match &node.kind {
        yaml::Kind::Text { text, is_quoted: false } if is_item && integer(text).is_some() => {
            Ok(vec![byte(node)?])
        }
        yaml::Kind::Text { text, .. } => Ok(text.as_bytes().to_vec()),
        _ => {
            Ok(node.items()?.iter().map(|it| bytes(it, true)).collect::<Result<Vec<_>>>()?.concat())
        }
    }
}

impl Scope<'_> {
    fn parse<T>(
        &self,
        node: &Node,
        parse: impl FnOnce(&mut Parser<'_>) -> std::result::Result<T, String>,
    ) -> Result<T> {
        Parser::whole(node.text()?, self.spec, self.scope, parse).map_err(|cause| node.fault(cause))
    }

    fn expr(&self, node: &Node) -> Result<Expr> {
        self.parse(node, |it| it.expression())
    }

    fn optional(&self, node: &Node, key: &str) -> Result<Option<Expr>> {
        node.get(key).map(|it| self.expr(it)).transpose()
    }

    fn switch<T>(&self, node: &Node, outcome: impl Fn(&Node) -> Result<T>) -> Result<Switch<T>> {
        node.allow("switch-on cases")?;
        let on =
            self.optional(node, "switch-on")?.ok_or_else(|| node.fault("switch-on is missing"))?;
        let (mut cases, mut default) = (Vec::new(), None);
        for [key, value] in node.pairs_of("cases")? {
            match key.text()? {
                "_" => default = Some((None, outcome(value)?)),
                _ => cases.push((Some(self.expr(key)?), outcome(value)?)),
            }
        }
        cases.extend(default);
        Ok(Switch { on, cases })
    }

    fn members(&self) -> Result<(Endian, Vec<Attr>, HashMap<String, usize>)> {
        let node = &self.spec.types[self.scope].node;
        let order = |it: &Node| order_of(it.text()?).ok_or_else(|| it.fault("expected le or be"));
        self.spec.meta(self.scope, "bit-endian").map(|it| order(it)).transpose()?;
        let is_own = node.get("meta").is_some_and(|it| it.get("endian").is_some());
        let endian = match self.spec.meta(self.scope, "endian") {
            Some(given) if given.text().is_ok() => Endian::Fixed(order(given)?),
            Some(given) if is_own => Endian::Switch(self.switch(given, order)?),
            _ => Endian::Inherited,
        };
        let seq = node.items_of("seq")?.iter().map(|it| (it.get("id"), it));
        let instances = node.pairs_of("instances")?.iter().map(|[key, it]| (Some(key), it));
        let (mut attrs, mut by_id) = (Vec::new(), HashMap::new());
        for (index, (key, node)) in seq.chain(instances).enumerate() {
            let id =
                key.map_or(Ok(format!("_unnamed{index}")), |it| it.text().map(String::from))?;
            if by_id.insert(id.clone(), index).is_some() {
                return Err(key.unwrap_or(node).fault(format!("another field is called {id}")));
            }
            attrs.push(self.attr(id, key.unwrap_or(node).place.0, node)?);
        }
        Ok((endian, attrs, by_id))
    }

    fn kind(&self, node: &Node) -> Result<Kind> {
        if matches!(node.kind, yaml::Kind::Map(_)) {
            return Ok(Kind::Switch(Box::new(
                self.switch(node, |it| it.text().and_then(|_| self.kind(it)))?,
            )));
        }
        let kind = self.parse(node, |it| {
            let path = it.path()?;
            self.spec.kind(self.scope, &path, it.arguments()?)
        })?;
        match &kind {
            Kind::User(index, given) if given.len() != self.spec.types[*index].params.len() => {
                let Type { name, params, .. } = &self.spec.types[*index];
                Err(node.fault(format!(
                    "{name} takes {} arguments, not {}",
                    params.len(),
                    given.len()
                )))
            }
            Kind::Number(name, None)
                if !name.ends_with('1') && self.spec.meta(self.scope, "endian").is_none() =>
            {
                Err(node.fault(format!(
                    "{name} has no byte order; write {name}le or {name}be, or give meta an endian"
                )))
            }
            _ => Ok(kind),
        }
    }

    fn process(&self, node: &Node) -> Result<Process> {
        let name = node.text()?.split('(').next().unwrap_or("").trim();
        if !matches!(name, "xor" | "rol" | "ror" | "zlib") {
            return Err(node.fault(format!(
                "{name} is a program of its own; only xor, rol, ror and zlib are run"
            )));
        }
        let mut given = self.parse(node, |it| it.path().and_then(|_| it.arguments()))?;
        match (name, given.pop()) {
            ("zlib", None) => Ok(Process::Zlib),
            ("xor", Some(key)) if given.is_empty() => Ok(Process::Xor(key)),
            ("rol" | "ror", Some(bits)) if given.is_empty() => {
                Ok(Process::Rotate(bits, name == "rol"))
            }
            _ => Err(node.fault("xor, rol and ror take one argument, and zlib none")),
        }
    }

    fn checks(&self, node: &Node) -> Result<Vec<Check>> {
        if node.text().is_ok() {
            return Ok(vec![Check::Against("==", vec![self.expr(node)?])]);
        }
        node.allow("eq min max any-of expr in-enum")?;
        let mut checks = Vec::from_iter(self.optional(node, "expr")?.map(Check::Holds));
        for (key, sign) in [("eq", "=="), ("min", ">="), ("max", "<=")] {
            checks.extend(self.optional(node, key)?.map(|it| Check::Against(sign, vec![it])));
        }
        if let Some(all) = node.get("any-of") {
            checks.push(Check::Against(
                "==",
                all.items()?.iter().map(|it| self.expr(it)).collect::<Result<_>>()?,
            ));
        }
        checks.extend(flag(node, "in-enum", false)?.then_some(Check::InEnum));
        Ok(checks)
    }

    fn attr(&self, id: String, line: u32, node: &Node) -> Result<Attr> {
        node.allow(ATTR_KEYS)?;
        let needed =
            |key| self.optional(node, key)?.ok_or_else(|| node.fault(format!("{key} is missing")));
        let repeat = match node.get("repeat").map(|it| Ok((it.text()?, it))).transpose()? {
            Some(("expr", _)) => Repeat::Count(needed("repeat-expr")?),
            Some(("until", _)) => Repeat::Until(needed("repeat-until")?),
            Some(("eos", _)) => Repeat::ToEnd,
            Some((_, given)) => return Err(given.fault("expected expr, until or eos")),
            None => match node.get("repeat-expr").or(node.get("repeat-until")) {
                Some(lone) => return Err(lone.fault("this needs repeat: expr, or repeat: until")),
                None => Repeat::Once,
            },
        };
        let mut checks = node.get("valid").map_or(Ok(Vec::new()), |it| self.checks(it))?;
        let mut size = self.optional(node, "size")?.map(Size::Given);
        if let Some(contents) = node.get("contents").map(|it| bytes(it, false)).transpose()? {
            size = Some(Size::Given(Expr::Constant(Val::Int(contents.len() as i128))));
            checks.push(Check::Against("==", vec![Expr::Constant(Val::bytes(contents))]));
        }
        let charset = |it: &Rc<Node>| Charset::named(it.text()?).map_err(|cause| it.fault(cause));
        let terminator =
            |it: &Rc<Node>| if it.text().is_ok() { Ok(vec![byte(it)?]) } else { bytes(it, true) };
        let names =
            |it: &Rc<Node>| self.parse(it, |it| self.spec.find_enum(self.scope, &it.path()?));
        let size_text = node.get("size").map_or(Ok(""), |it| it.text())?;
        let attr = Attr {
            line,
            kind: node.get("type").map_or(Ok(Kind::Bytes), |it| self.kind(it))?,
            condition: self.optional(node, "if")?,
            repeat,
            is_steady: !["_index", "_io", &id].iter().any(|word| {
                size_text.split(|it: char| !it.is_alphanumeric() && it != '_').any(|it| it == *word)
            }),
            id: id.into(),
            size: size.or(flag(node, "size-eos", false)?.then_some(Size::Rest)).unwrap_or_default(),
            terminator: node
                .get("terminator")
                .map(terminator)
                .transpose()?
                .filter(|it| !it.is_empty()),
            includes: flag(node, "include", false)?,
            consumes: flag(node, "consume", true)?,
            needs_terminator: flag(node, "eos-error", true)?,
            pad: node.get("pad-right").map(|it| byte(it)).transpose()?,
            charset: node
                .get("encoding")
                .or(self.spec.meta(self.scope, "encoding"))
                .map(charset)
                .transpose()?,
            process: node.get("process").map(|it| self.process(it)).transpose()?,
            names: node.get("enum").map(names).transpose()?,
            checks,
            parent: self.optional(node, "parent")?,
            pos: self.optional(node, "pos")?,
            io: self.optional(node, "io")?,
            value: self.optional(node, "value")?,
        };
        let is_endless =
            matches!(attr.size, Size::Own) && attr.terminator.is_none() && attr.value.is_none();
        match attr.kind {
            Kind::Bytes | Kind::Text { ends_in_zero: false } if is_endless => {
                Err(node.fault(format!("{} needs a type, a size or a terminator", attr.id)))
            }
            Kind::Text { .. } if attr.charset.is_none() => {
                Err(node.fault(format!("{} needs an encoding, such as ASCII", attr.id)))
            }
            _ => Ok(attr),
        }
    }
}
