//! A jq filter, run on each file beneath a path.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use hexcavate_core::{Dissection, Error, ErrorKind, Field, Format, Result, Role, Value};
use hexcavate_document::{Descend, Walk};
use hexcavate_scene::Options;
use hexcavate_vfs::{Entry, Listed};
use jaq_core::load::{self, Arena, File, Loader};
use jaq_core::{Compiler, Ctx, DataT, Lut, Vars, data::HasLut, native};
use jaq_json::{Map, Val};

use crate::Explorer;
use crate::fields::{self, Allowance};

/// Of the stack. In the page, going past it ends the worker.
const MOST_STACK: usize = 512 << 10;

struct Data;

impl DataT for Data {
    type V<'a> = Val;
    type Data<'a> = Guarded<'a>;
}

/// jaq has no limit on recursion, but asks for this table at every step.
#[derive(Clone)]
struct Guarded<'a> {
    lut: &'a Lut<Data>,
    stack_start: usize,
}

struct TooDeep;

fn stack_position() -> usize {
    let local = 0_u8;
    std::ptr::from_ref(std::hint::black_box(&local)).addr()
}

impl<'a> HasLut<'a, Data> for Guarded<'a> {
    fn lut(&self) -> &'a Lut<Data> {
        if self.stack_start.abs_diff(stack_position()) > MOST_STACK {
            resume_unwind(Box::new(TooDeep));
        }
        self.lut
    }
}

/// These would read something other than the files.
const BARRED: [&str; 4] = ["env", "now", "localtime", "strflocaltime"];

pub struct Filter {
    compiled: jaq_core::Filter<Data>,
    /// Making them takes far longer than the rest.
    wants_fields: bool,
}

fn refusal(cause: String) -> Error {
    Error::new(ErrorKind::Malformed, cause)
}

fn expected(text: &str, wanted: &str, found: &str) -> Error {
    let offset =
        (found.as_ptr() as usize).checked_sub(text.as_ptr() as usize).filter(|&it| it < text.len());
    let place =
        offset.map_or("its end".into(), |it| format!("column {}", text[..it].chars().count() + 1));
    refusal(format!("the filter needs {wanted} at {place}"))
}

impl Filter {
    pub fn new(text: &str) -> Result<Self> {
        let definitions = jaq_core::defs().chain(jaq_std::defs()).chain(jaq_json::defs());
        let arena = Arena::default();
        let modules = Loader::new(definitions)
            .load(&arena, File { code: text, path: () })
            .map_err(|errors| {
                let first = errors.iter().find_map(|(_, error)| match error {
                    load::Error::Lex(all) => {
                        all.first().map(|it| expected(text, it.0.as_str(), it.1))
                    }
                    load::Error::Parse(all) => {
                        all.first().map(|it| expected(text, it.0.as_str(), it.1))
                    }
                    load::Error::Io(_) => None,
                });
                first.unwrap_or_else(|| refusal("a filter can import nothing".into()))
            })?;
        if load::import(&modules, |_| Err(String::new())).is_err() {
            return Err(refusal("a filter can import nothing".into()));
        }
        let barred: jaq_core::RunPtr<Data> =
            |_| native::bome(Err(jaq_core::Error::str("a filter can read only the files")));
        let functions = jaq_core::funs().chain(jaq_std::funs()).chain(jaq_json::funs());
        let functions = functions.map(|it| {
            if BARRED.contains(&it.0) { native::run::<Data>((it.0, it.1, barred)) } else { it }
        });
        let compiled =
            Compiler::default().with_funs(functions).compile(modules).map_err(|errors| {
                let unknown = errors
                    .iter()
                    .flat_map(|it| &it.1)
                    .map(|(name, kind)| format!("no {} {name}", kind.as_str()));
                refusal(format!("there is {}", Vec::from_iter(unknown).join(", and ")))
            })?;
        Ok(Self { compiled, wants_fields: text.contains("fields") })
    }

    /// Gives `take` the JSON of each result, until that returns false.
    pub fn run(&self, file: Subject, take: &mut dyn FnMut(String) -> bool) -> Result<()> {
        let outcome = catch_unwind(AssertUnwindSafe(|| self.run_on(file.value, take)));
        let outcome = outcome.unwrap_or_else(|cause| match cause.is::<TooDeep>() {
            true => Err(Error::new(ErrorKind::Limit, "the filter calls itself too deeply")),
            false => resume_unwind(cause),
        });
        outcome.map_err(|error| error.in_file(&file.path))
    }

    fn run_on(&self, input: Val, take: &mut dyn FnMut(String) -> bool) -> Result<()> {
        let data = Guarded { lut: &self.compiled.lut, stack_start: stack_position() };
        for result in self.compiled.id.run((Ctx::<Data>::new(data, Vars::new([])), input)) {
            let error = match result {
                Ok(value) if take(as_json(&value).to_string()) => continue,
                Ok(_) => break,
                Err(stop) => stop.get_err(),
            };
            let Ok(error) = error else { break };
            let cause = String::from_iter(error.to_string().chars().take(200));
            return Err(refusal(cause));
        }
        Ok(())
    }
}

/// jaq has values that JSON lacks.
fn as_json(value: &Val) -> Val {
    match value {
        Val::Num(jaq_json::Num::Float(number)) if !number.is_finite() => Val::Null,
        Val::BStr(bytes) | Val::TStr(bytes) => String::from_utf8_lossy(bytes).into_owned().into(),
        Val::Arr(items) => items.iter().map(as_json).collect(),
        Val::Obj(pairs) => {
            let key = |it: &Val| {
                if matches!(it, Val::TStr(_)) { as_json(it) } else { it.to_string().into() }
            };
            Val::obj(pairs.iter().map(|(name, value)| (key(name), as_json(value))).collect())
        }
        plain => plain.clone(),
    }
}

/// One file, as a filter sees it.
pub struct Subject {
    /// Relative to where the search began.
    pub path: String,
    pub entry: Entry,
    /// Why it could not be read, which it also says itself.
    pub error: Option<Error>,
    value: Val,
}

/// The files beneath a path, nested archives too, each once.
pub struct Files {
    /// A file that is named comes before what it holds.
    top: Option<Entry>,
    walk: Option<Walk>,
}

impl Files {
    pub fn of(top: &Entry) -> Self {
        let walk = top.is_folder().then(|| Walk::inside(top, Descend::Archives));
        Self { top: walk.is_none().then(|| top.clone()), walk }
    }

    pub fn warnings(&self) -> &[String] {
        self.walk.as_ref().map_or(&[], |it| &it.warnings)
    }

    /// Its path and itself, or why a folder could not be listed.
    pub async fn next(&mut self) -> Option<Result<(String, Entry)>> {
        if let Some(top) = self.top.take() {
            let holds_files = top.open().await.is_ok_and(|it| it.format.is_archive());
            self.walk = holds_files.then(|| Walk::inside(&top, Descend::Archives));
            return Some(Ok((top.name().into(), top)));
        }
        loop {
            match self.walk.as_mut()?.next().await? {
                Ok(found) if found.entry.is_folder() => {}
                found => return Some(found.map(|it| (it.path, it.entry))),
            }
        }
    }
}

impl Explorer {
    pub async fn subject(&self, filter: &Filter, path: String, entry: Entry) -> Subject {
        let mut pairs = Map::from_iter([(key("path"), path.clone().into())]);
        let filled = async {
            let listed = Listed { entry: entry.clone(), hides: Vec::new() };
            let info = self.info_of(&listed, entry.stored_path(), &Options::new()).await?;
            pairs.extend(info.0.iter().map(|(name, value)| (key(name), plain(value))));
            if filter.wants_fields {
                let dissection = entry.open().await?.layers()[0].dissect();
                pairs.insert(
                    key("fields"),
                    nested(&dissection, None, &mut Allowance::of(&dissection))?,
                );
            }
            Ok(())
        };
        let error = filled.await.err().map(|error| entry.blame(error));
        if let Some(error) = &error {
            let format = entry.open().await.map_or(Format::from_name(entry.name()), |it| it.format);
            pairs.extend([
                (key("format"), key(format.id())),
                (key("error"), error.to_string().into()),
            ]);
        }
        Subject { path, entry, error, value: Val::obj(pairs) }
    }
}

fn key(text: &str) -> Val {
    text.to_owned().into()
}

fn number(value: impl Into<i128>) -> Val {
    let value = value.into();
    isize::try_from(value).map_or_else(|_| Val::Num(jaq_json::Num::from_integral(value)), Val::from)
}

fn real(value: f64) -> Val {
    fields::real(value).as_f64().unwrap_or(value).into()
}

fn plain(value: &hexcavate_document::Value) -> Val {
    use hexcavate_document::Value::*;
    match value {
        Null => Val::Null,
        Whole(whole) => number(*whole),
        Single(single) => real((*single).into()),
        Double(double) => (*double).into(),
        Text(text) => key(text),
        List(items) => items.iter().map(plain).collect(),
        Map(pairs) => {
            Val::obj(pairs.iter().map(|(name, value)| (key(name), plain(value))).collect())
        }
    }
}

/// Fields that share a name, or have an index, make an array. A group's title is its `name`, if it has no other.
fn nested(
    dissection: &Dissection,
    parent: Option<&Field>,
    allowance: &mut Allowance,
) -> Result<Val> {
    let is_array = parent.is_some_and(fields::is_array);
    let mut groups = Map::<Val, (bool, Vec<Val>)>::default();
    for field in fields::inside(dissection, parent) {
        allowance.spend(&field)?;
        let value = match (field.role, &field.value) {
            (Role::Group, _) => nested(dissection, Some(&field), allowance)?,
            (_, Value::Unsigned(whole)) => number(*whole),
            (_, Value::Signed(whole)) => number(*whole),
            (_, Value::Float(float)) => real(*float),
            (_, Value::Text(text)) => key(text),
            _ => Val::Null,
        };
        let (is_indexed, values) =
            groups.entry(if is_array { Val::Null } else { key(field.name()) }).or_default();
        *is_indexed |= field.index.is_some();
        values.push(value);
    }
    if is_array {
        return Ok(groups.into_values().flat_map(|it| it.1).collect());
    }
    let one = |(is_indexed, mut values): (bool, Vec<Val>)| match values.len() > 1 || is_indexed {
        true => values.into_iter().collect(),
        false => values.pop().unwrap_or_default(),
    };
    let mut pairs: Map = groups.into_iter().map(|(name, values)| (name, one(values))).collect();
    if let Some(Value::Text(title)) = parent.map(|it| &it.value) {
        pairs.entry(key("name")).or_insert(key(title));
    }
    Ok(Val::obj(pairs))
}
