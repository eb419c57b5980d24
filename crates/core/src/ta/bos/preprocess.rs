//! Includes, conditions and macros, as in C.

use std::rc::Rc;

use foldhash::{HashMap, HashMapExt};

use super::lex::{self, Kind, Token};
use super::{LONGEST_TEXT, Source, expression};
use crate::{ErrorKind, Result};

/// Of includes, and of macros.
const DEEPEST: usize = 64;
/// How many tokens macros and repeated includes may add. Real scripts gain under 50,000.
const MOST_ADDED: usize = 1 << 20;

struct Macro<'a> {
    parameters: Option<Vec<&'a str>>,
    body: Vec<Token<'a>>,
}

struct Condition<'a> {
    start: Token<'a>,
    is_on: bool,
    /// Whether no later branch can be taken.
    is_settled: bool,
}

struct Preprocessor<'a> {
    source: &'a Source,
    lexed: Vec<Option<Rc<[Token<'a>]>>>,
    macros: HashMap<&'a str, Rc<Macro<'a>>>,
    /// The files that are being read, and the macros that are being replaced.
    files: Vec<usize>,
    active: Vec<&'a str>,
    depth: usize,
    room: usize,
    tokens: Vec<Token<'a>>,
    notes: Vec<Token<'a>>,
}

/// What is left to parse, and the notes that give settings.
pub(super) fn run(source: &Source) -> Result<(Vec<Token<'_>>, Vec<Token<'_>>)> {
    let mut own = Preprocessor {
        source,
        lexed: vec![None; source.files.len()],
        macros: HashMap::new(),
        files: Vec::new(),
        active: Vec::new(),
        depth: 0,
        room: MOST_ADDED,
        tokens: Vec::new(),
        notes: Vec::new(),
    };
    own.file(0, None)?;
    own.tokens.extend(own.lexed[0].iter().flat_map(|tokens| tokens.last()));
    Ok((own.tokens, own.notes))
}

impl<'a> Preprocessor<'a> {
    fn spend(&mut self, count: usize, place: &Token<'_>) -> Result<()> {
        self.room = self.room.checked_sub(count + 1).ok_or_else(|| {
            let cause = format!("{} grows past the limit of {MOST_ADDED} words", place.describe());
            self.source.fault(ErrorKind::Limit, place, cause)
        })?;
        Ok(())
    }

    fn file(&mut self, index: usize, top: Option<u32>) -> Result<()> {
        let (name, text) = &self.source.files[index];
        if text.len() > LONGEST_TEXT {
            let cause = "a script's text is over the limit of 8 MiB";
            return Err(crate::Error::new(ErrorKind::Limit, cause).in_file(name));
        }
        let tokens =
            self.lexed[index].get_or_insert_with(|| lex::tokens(text, index as u32).into());
        let (tokens, mut conditions, mut waiting) = (tokens.clone(), Vec::new(), Vec::new());
        self.files.push(index);
        for line in tokens.chunk_by(|_, next| !next.starts_line) {
            let is_on = conditions.last().is_none_or(|it: &Condition<'_>| it.is_on);
            let placed = line.iter().map(|it| Token { top: top.unwrap_or(it.at), ..*it });
            if line[0].is("#") || line[0].kind == Kind::End {
                let expanded = self.expanded(&std::mem::take(&mut waiting))?;
                self.tokens.extend(expanded);
                self.directive(&placed.collect::<Vec<_>>(), &mut conditions)?;
            } else if is_on && line[0].kind == Kind::Note && !line[0].text.starts_with("data") {
                self.notes.push(line[0]);
            } else if is_on {
                waiting.extend(placed);
            }
        }
        self.files.pop();
        conditions
            .pop()
            .map_or(Ok(()), |it| Err(self.source.error(&it.start, "this has no #endif")))
    }

    fn directive(&mut self, line: &[Token<'a>], conditions: &mut Vec<Condition<'a>>) -> Result<()> {
        let [start, word, rest @ ..] = line else { return Ok(()) };
        let (source, start) = (self.source, *start);
        let is_on = conditions.last().is_none_or(|it| it.is_on);
        let name = || {
            let name = rest.first().filter(|it| it.kind == Kind::Word);
            name.map(|it| it.text).ok_or_else(|| source.error(word, "a name must follow this"))
        };
        let alone = || source.error(&start, format!("#{} has no #if", word.text));
        match &*word.text.to_ascii_lowercase() {
            kind @ ("if" | "ifdef" | "ifndef") => {
                let holds = is_on
                    && match kind {
                        "if" => self.holds(word, rest)?,
                        _ => self.macros.contains_key(name()?) == (kind == "ifdef"),
                    };
                conditions.push(Condition { start, is_on: holds, is_settled: holds || !is_on });
            }
            kind @ ("elif" | "else") => {
                let last = conditions.last_mut().ok_or_else(alone)?;
                last.is_on = !last.is_settled && (kind == "else" || self.holds(word, rest)?);
                last.is_settled |= last.is_on;
            }
            "endif" => _ = conditions.pop().ok_or_else(alone)?,
            _ if !is_on => {}
            "define" => _ = self.macros.insert(name()?, Rc::new(self.definition(rest)?)),
            "undef" => _ = self.macros.remove(name()?),
            "include" => self.include(rest.first().unwrap_or(word))?,
            "pragma" => {}
            _ => {
                let words: Vec<_> = line[1..].iter().take(20).map(|it| it.text).collect();
                return Err(source.error(&start, format!("stopped by #{}", words.join(" "))));
            }
        }
        Ok(())
    }

    fn definition(&self, line: &[Token<'a>]) -> Result<Macro<'a>> {
        let rest = &line[1..];
        if !rest.first().is_some_and(|it| it.is("(") && !it.follows_space) {
            return Ok(Macro { parameters: None, body: rest.to_vec() });
        }
        let end = rest.iter().take(2 * DEEPEST).position(|it| it.is(")"));
        let end = end.ok_or_else(|| self.source.error(&rest[0], "this bracket is not closed"))?;
        let parameters = rest[1..end].iter().filter(|it| !it.is(",")).map(|it| it.text);
        Ok(Macro { parameters: Some(parameters.collect()), body: rest[end + 1..].to_vec() })
    }

    fn include(&mut self, name: &Token<'a>) -> Result<()> {
        if name.kind != Kind::Text {
            return Err(self.source.error(name, "expected a file's name in quotes"));
        }
        let plain = |name: &str| name.replace('\\', "/").to_lowercase();
        let wanted = plain(name.text);
        let Some(index) = self.source.files.iter().rposition(|it| plain(&it.0) == wanted) else {
            let cause = format!("{} was not found beside the script", name.describe());
            return Err(self.source.fault(ErrorKind::NotFound, name, cause));
        };
        // A header that guards itself may be entered again, and comes to an end.
        if self.files.iter().filter(|&&open| open == index).count() > 2
            || self.files.len() > DEEPEST
        {
            let cause = format!("{} includes itself, or includes nest too deep", name.describe());
            return Err(self.source.fault(ErrorKind::Limit, name, cause));
        }
        self.spend(self.lexed[index].as_ref().map_or(0, |tokens| tokens.len()), name)?;
        self.file(index, Some(name.top))
    }

    fn holds(&mut self, start: &Token<'a>, mut line: &[Token<'a>]) -> Result<bool> {
        let number = |like: &Token<'a>, is_one| Token {
            kind: Kind::Number,
            text: if is_one { "1" } else { "0" },
            ..*like
        };
        let mut tokens = Vec::new();
        while let [first, rest @ ..] = line {
            let is_defined = |name: &Token<'_>| number(first, self.macros.contains_key(name.text));
            let token;
            (token, line) = match rest {
                [open, name, _, rest @ ..] if first.is("defined") && open.is("(") => {
                    (is_defined(name), rest)
                }
                [name, rest @ ..] if first.is("defined") => (is_defined(name), rest),
                _ => (*first, rest),
            };
            tokens.push(token);
        }
        let mut tokens = self.expanded(&tokens)?;
        let is_known =
            |it: &Token<'_>| ["true", "not", "and", "or", "xor"].iter().any(|own| it.is(own));
        for unknown in tokens.iter_mut().filter(|it| it.kind == Kind::Word && !is_known(it)) {
            *unknown = number(unknown, false);
        }
        tokens.push(Token { kind: Kind::End, ..*tokens.last().unwrap_or(start) });
        Ok(expression::evaluate(self.source, &tokens)? != 0)
    }

    fn expanded(&mut self, mut rest: &[Token<'a>]) -> Result<Vec<Token<'a>>> {
        let mut out = Vec::new();
        while let Some(name) = rest.split_off_first() {
            let is_free = name.kind == Kind::Word && !self.active.contains(&name.text);
            let is_called = rest.first().is_some_and(|it| it.is("("));
            let found = self.macros.get(name.text).filter(|_| is_free).cloned();
            let Some(found) = found.filter(|it| is_called || it.parameters.is_none()) else {
                out.push(*name);
                continue;
            };
            self.depth += 1;
            if self.depth > DEEPEST {
                let cause = format!("macros nest deeper than the limit of {DEEPEST}");
                return Err(self.source.fault(ErrorKind::Limit, name, cause));
            }
            let parameters = found.parameters.as_deref();
            let arguments = match parameters {
                Some(own) => self.arguments(name, own.len(), &mut rest)?,
                None => Vec::new(),
            };
            let mut body = Vec::new();
            for token in &found.body {
                let place = parameters.unwrap_or_default().iter().position(|it| *it == token.text);
                let own = [Token { file: name.file, at: name.at, top: name.top, ..*token }];
                let tokens = place.map_or(&own[..], |place| &arguments[place]);
                self.spend(tokens.len(), name)?;
                body.extend(tokens);
            }
            self.active.push(name.text);
            out.extend(self.expanded(&body)?);
            self.active.pop();
            self.depth -= 1;
        }
        Ok(out)
    }

    /// `rest` starts with their bracket, and is left after them.
    fn arguments(
        &mut self,
        name: &Token<'a>,
        count: usize,
        rest: &mut &[Token<'a>],
    ) -> Result<Vec<Vec<Token<'a>>>> {
        let (mut arguments, mut start, mut open) = (Vec::new(), 1, 0);
        for (at, token) in rest.iter().enumerate() {
            open += i32::from(token.is("(")) - i32::from(token.is(")"));
            if open == 0 || open == 1 && token.is(",") {
                self.spend(at - start, name)?;
                arguments.push(self.expanded(&rest[start..at])?);
                start = at + 1;
            }
            if open == 0 && arguments.len() == count.max(1) {
                *rest = &rest[start..];
                return Ok(arguments);
            } else if open == 0 {
                break;
            }
        }
        let cause = format!("{} takes {count} values between brackets", name.describe());
        Err(self.source.error(name, cause))
    }
}
