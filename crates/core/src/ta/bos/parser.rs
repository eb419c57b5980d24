//! The compiler's state, and a file's declarations. It makes code in one pass, and folds nothing.

use foldhash::HashMap;

use super::lex::{self, Kind, Token};
use super::{Compiled, Compiler, Dialect, Source, file};
use crate::lines::line_numbers;
use crate::ta::{Op, Routine};
use crate::{Error, ErrorKind, Result, limits};

const MOST_WARNINGS: usize = 100;

/// Found in any case, but a name that is spelt the same comes first.
#[derive(Default)]
pub(super) struct Names {
    pub(super) list: Vec<String>,
    exact: HashMap<String, u32>,
    folded: HashMap<String, u32>,
}

impl Names {
    pub(super) fn add(&mut self, name: String) -> u32 {
        let index = self.list.len() as u32;
        self.exact.entry(name.clone()).or_insert(index);
        self.folded.entry(name.to_ascii_lowercase()).or_insert(index);
        self.list.push(name);
        index
    }

    pub(super) fn find(&self, name: &str) -> Option<u32> {
        self.exact.get(name).or_else(|| self.folded.get(&name.to_ascii_lowercase())).copied()
    }
}

/// The words that are to hold where `break` and `continue` lead.
#[derive(Default)]
pub(super) struct Loop {
    pub(super) breaks: Vec<usize>,
    pub(super) continues: Vec<usize>,
}

pub(super) struct Parser<'a> {
    pub(super) source: &'a Source,
    /// Ends with [`Kind::End`], which is never taken.
    pub(super) rest: &'a [Token<'a>],
    pub(super) dialect: Dialect,
    depth: usize,
    pub(super) pieces: Names,
    pub(super) statics: Names,
    pub(super) locals: Names,
    pub(super) sounds: Names,
    routines: Names,
    entries: Vec<u32>,
    pub(super) code: Vec<u32>,
    /// The words that are to hold a script's number.
    pub(super) calls: Vec<(usize, Token<'a>)>,
    pub(super) loops: Vec<Loop>,
    pub(super) ends_in_return: bool,
    /// The offset that code is now made for, and the first word of each such stretch.
    pub(super) top: u32,
    places: Vec<(u32, u32)>,
    warnings: Vec<String>,
}

pub(super) fn compile(source: &Source, tokens: &[Token<'_>], dialect: Dialect) -> Result<Compiled> {
    let mut own = Parser::new(source, tokens, dialect);
    while own.peek().kind != Kind::End {
        own.declaration()?;
    }
    for (at, token) in &own.calls {
        own.code[*at] = own.routines.find(&name_of(token)).ok_or_else(|| {
            let cause = format!("the script {} is started, but is missing", token.describe());
            source.fault(ErrorKind::NotFound, token, cause)
        })?;
    }
    let routines = own.routines.list.into_iter().zip(own.entries);
    let routines: Vec<_> = routines.map(|(name, entry)| Routine { name, entry }).collect();
    let (names, statics) = ([&own.pieces.list[..], &own.sounds.list], own.statics.list.len());
    let bytes = file::write(dialect.version, &own.code, &routines, names, statics)
        .map_err(|error| error.in_file(&source.files[0].0))?;
    let numbers = line_numbers(source.files[0].1.as_bytes());
    let mut lines: Vec<_> = own.places.iter().map(|&(word, at)| (word, numbers(at))).collect();
    lines.dedup_by_key(|it| it.1);
    Ok(Compiled { bytes, dialect, lines, warnings: own.warnings })
}

pub(super) fn name_of(token: &Token<'_>) -> String {
    if token.kind == Kind::Text { lex::unescaped(token.text) } else { token.text.to_owned() }
}

impl<'a> Parser<'a> {
    pub(super) fn new(source: &'a Source, rest: &'a [Token<'a>], dialect: Dialect) -> Self {
        let [pieces, statics, locals, sounds, routines] = Default::default();
        let (entries, code, calls, loops, places, warnings) = Default::default();
        let (depth, ends_in_return, top) = (0, false, 0);
        Self {
            source,
            rest,
            dialect,
            depth,
            pieces,
            statics,
            locals,
            sounds,
            routines,
            entries,
            code,
            calls,
            loops,
            ends_in_return,
            top,
            places,
            warnings,
        }
    }

    pub(super) fn peek(&self) -> Token<'a> {
        self.ahead(0)
    }

    pub(super) fn ahead(&self, count: usize) -> Token<'a> {
        self.rest[count.min(self.rest.len() - 1)]
    }

    pub(super) fn next(&mut self) -> Token<'a> {
        let token = self.peek();
        self.rest = &self.rest[usize::from(self.rest.len() > 1)..];
        token
    }

    pub(super) fn takes(&mut self, word: &str) -> bool {
        self.peek().is(word).then(|| self.next()).is_some()
    }

    /// Takes signs that together make one, such as `<=`.
    pub(super) fn takes_signs(&mut self, signs: &str) -> bool {
        let is_next = (0..signs.len()).all(|at| self.ahead(at).is(&signs[at..=at]));
        self.rest = &self.rest[if is_next { signs.len() } else { 0 }..];
        is_next
    }

    pub(super) fn expected(&self, what: &str) -> Error {
        let found = self.peek();
        self.source.error(&found, format!("expected {what}, found {}", found.describe()))
    }

    pub(super) fn expect(&mut self, word: &str) -> Result<()> {
        if self.takes(word) { Ok(()) } else { Err(self.expected(&format!("\"{word}\""))) }
    }

    pub(super) fn name(&mut self, what: &str) -> Result<Token<'a>> {
        let is_name = matches!(self.peek().kind, Kind::Word | Kind::Text);
        if is_name { Ok(self.next()) } else { Err(self.expected(what)) }
    }

    /// At least one, with commas between them.
    pub(super) fn names(&mut self) -> Result<Vec<String>> {
        let mut names = vec![name_of(&self.name("a name")?)];
        while self.takes(",") && !self.peek().is(";") {
            names.push(name_of(&self.name("a name")?));
        }
        Ok(names)
    }

    pub(super) fn warn(&mut self, token: &Token<'_>, text: String) {
        if self.warnings.len() < MOST_WARNINGS {
            self.warnings.push(self.source.error(token, text).to_string());
        }
    }

    pub(super) fn nested(&mut self, parse: &mut dyn FnMut(&mut Self) -> Result<()>) -> Result<()> {
        self.depth += 1;
        if self.depth > limits::DEPTH {
            let cause = format!("this nests deeper than the limit of {}", limits::DEPTH);
            return Err(self.source.fault(ErrorKind::Limit, &self.peek(), cause));
        }
        parse(self).map(|()| self.depth -= 1)
    }

    pub(super) fn add(&mut self, words: &[u32]) {
        if !words.is_empty() {
            self.places.push((self.code.len() as u32, self.top));
            self.code.extend(words);
        }
    }

    /// Gives the place of its last word.
    pub(super) fn emit(&mut self, op: Op, inline: &[u32]) -> usize {
        self.add(&[op.word()]);
        self.code.extend(inline);
        self.ends_in_return = op == Op::Return;
        self.code.len() - 1
    }

    fn declaration(&mut self) -> Result<()> {
        self.top = self.peek().top;
        if self.peek().kind == Kind::Note {
            return self.data();
        } else if self.ahead(1).is("(") {
            return self.routine();
        } else if self.takes("piece") {
            self.names()?.into_iter().for_each(|name| _ = self.pieces.add(name));
        } else if self.takes("static-var") {
            self.names()?.into_iter().for_each(|name| _ = self.statics.add(name));
        } else if self.takes("sound") {
            self.names()?.into_iter().for_each(|name| _ = self.sounds.add(name));
        } else if self.takes("asm") {
            return self.assembly();
        } else if self.takes("script") {
            let name = name_of(&self.name("a script's name")?);
            self.expect("at")?;
            let entry = self.whole_number()?;
            self.routines.add(name);
            self.entries.push(entry);
        } else if !self.peek().is(";") {
            return Err(self.expected("piece, static-var or a script such as Create()"));
        }
        self.expect(";")
    }

    fn routine(&mut self) -> Result<()> {
        let (name, entry) = (self.name("a script's name")?, self.code.len());
        if self.routines.exact.contains_key(&name_of(&name)) {
            self.warn(&name, format!("{} is here twice, and the first is used", name.describe()));
        }
        self.routines.add(name_of(&name));
        self.entries.push(entry as u32);
        self.locals = Names::default();
        self.ends_in_return &= self.dialect.compiler == Compiler::Scriptor;
        self.expect("(")?;
        if !self.peek().is(")") {
            self.variables()?;
        }
        self.expect(")")?;
        if !self.peek().is("{") {
            return Err(self.expected("\"{\""));
        }
        let is_closed = self.statement()?;
        if !self.ends_in_return {
            match self.dialect.version {
                6 => self.emit(Op::ReserveLocal, &[]),
                _ => self.emit(Op::PushConstant, &[0]),
            };
            self.emit(Op::Return, &[]);
        } else if !is_closed {
            let text =
                "runs on into the next script, as with the game's compiler; end it with return";
            self.warn(&name, format!("{} {text}", name.describe()));
        }
        Ok(())
    }

    pub(super) fn variables(&mut self) -> Result<()> {
        for name in self.names()? {
            self.locals.add(name);
            self.emit(Op::ReserveLocal, &[]);
        }
        Ok(())
    }
}
