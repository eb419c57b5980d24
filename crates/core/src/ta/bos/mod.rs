//! BOS, the language of a unit's script: compiles it to a COB, and decompiles one.
//!
//! ```
//! use hexcavate_core::ta::{Script, bos};
//!
//! let text = "piece radar; Create() { spin radar around y-axis speed <90>; }";
//! let source = bos::Source::new("radar.bos", text);
//! let script = Script::parse(&source.compile(bos::Dialect::default())?.bytes)?;
//! assert!(bos::decompile(&script)?.contains("spin radar around y-axis speed <90>;"));
//! # Ok::<(), hexcavate_core::Error>(())
//! ```

mod assembly;
mod decompile;
mod dialect;
mod expression;
mod file;
mod lex;
mod parser;
mod preprocess;
mod statement;

use foldhash::HashSet;

pub use decompile::decompile;
pub use dialect::{Compiler, Dialect};

use super::Script;
use crate::lines::place_error;
use crate::{Error, ErrorKind, Result};
use lex::{Kind, Token};

/// The limit on the bytes of one file of source.
pub const LONGEST_TEXT: usize = 8 << 20;

/// A script's text, and those of the files that it includes.
#[derive(Clone, Debug)]
pub struct Source {
    /// Each one's name and text. The script is the first.
    files: Vec<(String, String)>,
}

/// A script after compiling.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Compiled {
    /// The COB file.
    pub bytes: Vec<u8>,
    /// What it was compiled as.
    pub dialect: Dialect,
    /// In the order of the code, each word at which another line's code starts, and that line,
    /// counting from 1. What comes from another file is on the line that includes it.
    pub lines: Vec<(u32, u32)>,
    /// What may not be meant, each with its file, line and column.
    pub warnings: Vec<String>,
}

impl Source {
    /// `name` is what errors call it.
    pub fn new(name: &str, text: &str) -> Self {
        Self { files: vec![(name.to_owned(), text.to_owned())] }
    }

    /// The names that `#include` gives in `text`, whether or not a condition skips them.
    pub fn includes(text: &str) -> Vec<&str> {
        let tokens = lex::tokens(text, 0);
        let is_include = |it: &&[Token<'_>]| it[0].is("#") && it[1].is("include");
        let names = tokens.windows(3).filter(is_include).map(|it| it[2]);
        names.filter(|name| name.kind == Kind::Text).map(|name| name.text).collect()
    }

    /// Supplies the file that `#include` calls `name`, in any case and with either kind of slash.
    pub fn add(&mut self, name: &str, text: &str) {
        self.files.push((name.to_owned(), text.to_owned()));
    }

    /// Whatever the text says of its own dialect wins over `dialect`.
    pub fn compile(&self, dialect: Dialect) -> Result<Compiled> {
        let (tokens, notes) = preprocess::run(self)?;
        parser::compile(self, &tokens, self.stated(dialect, &notes)?)
    }

    /// Compiles it in the dialect that comes nearest to `earlier`, which it was compiled to before.
    pub fn compile_like(&self, earlier: &Script) -> Result<Compiled> {
        let (tokens, notes) = preprocess::run(self)?;
        let words: HashSet<_> = earlier.code.iter().collect();
        let mut best: Option<(_, Compiled)> = None;
        for dialect in Dialect::all(earlier.version) {
            let compiled = parser::compile(self, &tokens, self.stated(dialect, &notes)?)?;
            let code = Script::parse(&compiled.bytes)?.code;
            let strangers = code.iter().filter(|word| !words.contains(word)).count();
            let distance = (strangers, code != earlier.code);
            if best.as_ref().is_none_or(|it| distance < it.0) {
                best = Some((distance, compiled));
            }
        }
        Ok(best.expect("there are several dialects").1)
    }

    fn stated(&self, mut dialect: Dialect, notes: &[Token<'_>]) -> Result<Dialect> {
        for note in notes {
            dialect = dialect.with(note.text).map_err(|cause| self.error(note, cause))?;
        }
        Ok(dialect)
    }

    fn error(&self, token: &Token<'_>, cause: impl Into<String>) -> Error {
        self.fault(ErrorKind::Malformed, token, cause)
    }

    fn fault(&self, kind: ErrorKind, token: &Token<'_>, cause: impl Into<String>) -> Error {
        let (name, text) = &self.files[token.file as usize];
        place_error(Error::new(kind, cause).at(token.at.into()), text.as_bytes()).in_file(name)
    }
}

impl Script {
    /// Whether the two have the same instructions, scripts, pieces and variables.
    pub fn is_same_program(&self, other: &Self) -> bool {
        let is_same = |a: &String, b: &String| a.eq_ignore_ascii_case(b);
        (self.version, self.statics) == (other.version, other.statics)
            && (&self.code, &self.routines) == (&other.code, &other.routines)
            && self.sounds == other.sounds
            && self.pieces.len() == other.pieces.len()
            && self.pieces.iter().zip(&other.pieces).all(|(a, b)| is_same(a, b))
    }
}
