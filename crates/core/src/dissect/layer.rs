use std::rc::Rc;

use super::Dissection;
use crate::read::Input;
use crate::{Result, Source};

type Parser = dyn Fn(Input<'_>) -> Result<()>;

/// One way to look at a file's bytes. Each layer counts its own offsets.
///
/// Every file has a `decoded` layer. One that is scrambled or compressed also has a `stored`
/// layer, and a table that is compressed inside a file gets a layer to itself.
#[derive(Clone)]
#[non_exhaustive]
pub struct Layer {
    /// `decoded`, `stored`, or a name that is particular to the format.
    pub name: &'static str,
    /// What the layer shows, in a sentence.
    pub about: &'static str,
    /// The layer's bytes.
    pub bytes: Rc<dyn Source>,
    /// What the parser reads. It differs from `bytes` where those are scrambled in place.
    readable: Rc<dyn Source>,
    parser: Rc<Parser>,
}

impl Layer {
    /// The name of the layer in which offsets count unless another is asked for.
    pub const DECODED: &'static str = "decoded";
    /// The name of the layer that has the bytes before decompression or unscrambling.
    pub const STORED: &'static str = "stored";

    pub(crate) fn new(
        name: &'static str,
        about: &'static str,
        bytes: Rc<dyn Source>,
        parser: impl Fn(Input<'_>) -> Result<()> + 'static,
    ) -> Self {
        Self { name, about, readable: bytes.clone(), bytes, parser: Rc::new(parser) }
    }

    pub(crate) fn decoded(
        bytes: Rc<dyn Source>,
        parser: impl Fn(Input<'_>) -> Result<()> + 'static,
    ) -> Self {
        Self::new(Self::DECODED, "The file as its format describes it.", bytes, parser)
    }

    /// The same fields, laid over the bytes as they were before they were unscrambled.
    pub(crate) fn scrambled_as(&self, bytes: Rc<dyn Source>) -> Self {
        let about = "The bytes as stored, scrambled. Fields show their unscrambled values.";
        Self { name: Self::STORED, about, bytes, ..self.clone() }
    }

    /// Parses the layer, noting every field. A fault ends the parse but keeps what came before.
    pub fn dissect(&self) -> Dissection {
        Dissection::new(self.readable.clone(), &*self.parser)
    }
}
