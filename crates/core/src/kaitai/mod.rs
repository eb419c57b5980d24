//! Templates in [Kaitai Struct](https://kaitai.io)'s language, read at run time.

mod compile;
mod eval;
mod expr;
mod extend;
mod fields;
mod list;
mod object;
mod read;
mod spec;
mod stream;
mod value;
mod yaml;

use std::rc::Rc;

pub use extend::NewField;
use object::{Object, Run};
use stream::{Origin, Stream};

use crate::{Layer, Result, Source, Span};

/// Given the name of a file and one of its `imports`, gives the name and the text of that.
pub type Import<'a> = dyn FnMut(&str, &str) -> Result<(String, String)> + 'a;

/// A description of a format, from a `.ksy` file. It need not be trusted.
///
/// ```
/// use hexcavate_core::kaitai::Template;
/// use std::rc::Rc;
///
/// let text = "seq:\n  - id: count\n    type: u2be\n";
/// let template = Template::parse("a.ksy", text, &mut |_, _| unreachable!())?;
/// let dissection = template.layer(Rc::new(vec![1_u8, 2])).dissect();
/// assert_eq!(dissection.fields()[0].name(), "count");
/// assert_eq!(dissection.fields()[0].value.to_string(), "258");
/// # Ok::<(), hexcavate_core::Error>(())
/// ```
#[derive(Clone)]
pub struct Template {
    spec: Rc<spec::Spec>,
    text: Rc<str>,
}

impl Template {
    /// An error names the file, the line and the column.
    pub fn parse(name: &str, text: &str, import: &mut Import<'_>) -> Result<Self> {
        let text = text.trim_start_matches('\u{feff}');
        Ok(Self { spec: Rc::new(compile::compile(name, text, import)?), text: text.into() })
    }

    /// What its `meta` calls it.
    pub fn id(&self) -> &str {
        &self.spec.types[0].name
    }

    /// The suffixes of its files, without their dots.
    pub fn suffixes(&self) -> Vec<String> {
        let Some(given) = self.spec.meta(0, "file-extension") else { return Vec::new() };
        let all = given.items().unwrap_or(std::slice::from_ref(given));
        all.iter().filter_map(|it| Some(it.text().ok()?.to_lowercase())).collect()
    }

    /// The `contents` that its files begin with, if it has any.
    pub fn magic(&self) -> Vec<u8> {
        let (mut own, mut depth) = (&self.spec.types[0], 0);
        while let Some(first) = own.attrs[..own.seq_len].first().filter(|_| depth < 8) {
            if let Some(spec::Check::Against("==", all)) = first.checks.last()
                && let [expr::Expr::Constant(value::Val::Bytes(bytes))] = &all[..]
            {
                return bytes.with(Span::new(0, bytes.size), <[u8]>::to_vec).unwrap_or_default();
            }
            let spec::Kind::User(inner, _) = first.kind else { break };
            (own, depth) = (&self.spec.types[inner], depth + 1);
        }
        Vec::new()
    }

    /// `source` as it describes that. A fault gives the template's line in its cause.
    pub fn layer(&self, source: Rc<dyn Source>) -> Layer {
        let (spec, bytes) = (self.spec.clone(), source.clone());
        Layer::new(Layer::DECODED, "The file as the template describes it.", source, move |input| {
            let top = Object::top(
                Run::new(spec.clone(), bytes.size()),
                Stream::of(bytes.clone(), Origin::File),
            );
            let outcome = top.read().map_err(|fault| fault.error);
            for field in fields::of_top(top, Span::new(0, bytes.size())) {
                input.trace.add(|| field);
            }
            outcome
        })
    }
}
