//! Text to tokens. It never fails: a sign that means nothing is left for the parser to refuse.

/// A comment that starts so is for this compiler, and others pass over it.
pub(super) const NOTE: &str = "// hexcavate:";

/// No other word has a hyphen, so that `a-b` is a subtraction.
#[rustfmt::skip]
const HYPHENATED: [&str; 18] = [
    "static-var", "x-axis", "y-axis", "z-axis", "stop-spin", "wait-for-turn", "wait-for-move",
    "dont-cache", "dont-shade", "dont-shadow", "set-signal-mask", "drop-unit", "attach-unit",
    "emit-sfx", "call-script", "start-script", "play-sound", "mission-command",
];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Word,
    Number,
    /// Without its quotes.
    Text,
    /// Always one character, since the `>` of an angle may touch an `=`.
    Sign,
    /// What follows [`NOTE`].
    Note,
    /// A comment or a text that is never closed.
    Unclosed,
    End,
}

#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    pub(super) kind: Kind,
    pub(super) text: &'a str,
    pub(super) starts_line: bool,
    pub(super) follows_space: bool,
    pub(super) file: u32,
    pub(super) at: u32,
    /// The offset in the first file of what led to it.
    pub(super) top: u32,
}

impl Token<'_> {
    pub(super) fn is(&self, word: &str) -> bool {
        matches!(self.kind, Kind::Word | Kind::Sign) && self.text.eq_ignore_ascii_case(word)
    }

    pub(super) fn describe(&self) -> String {
        match self.kind {
            Kind::End => "the end".into(),
            Kind::Unclosed if self.text.starts_with('"') => "a quote that is never closed".into(),
            Kind::Unclosed => "a comment that is never closed".into(),
            _ => format!("\"{}\"", self.text.chars().take(40).collect::<String>()),
        }
    }
}

fn is_letter(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

fn run_of(text: &str, belongs: impl Fn(char) -> bool) -> usize {
    text.find(|letter| !belongs(letter)).unwrap_or(text.len())
}

pub(super) fn number(text: &str) -> Option<f64> {
    match text.strip_prefix("0x").or(text.strip_prefix("0X")) {
        Some(digits) => u32::from_str_radix(digits, 16).ok().map(f64::from),
        None => {
            text.bytes().all(|it| it == b'.' || it.is_ascii_digit()).then(|| text.parse().ok())?
        }
    }
}

fn word(rest: &str) -> (Kind, usize) {
    let is_next = |word: &&&str| {
        rest.split_at_checked(word.len()).is_some_and(|(own, after)| {
            own.eq_ignore_ascii_case(word) && !after.starts_with(is_letter)
        })
    };
    let (len, digits) =
        (run_of(rest, is_letter), run_of(rest, |it| it == '.' || it.is_ascii_digit()));
    if digits > 0 {
        let len = len.max(digits);
        return (if number(&rest[..len]).is_some() { Kind::Number } else { Kind::Word }, len);
    }
    let hyphenated = rest[len..].starts_with('-').then(|| HYPHENATED.iter().find(is_next));
    (Kind::Word, hyphenated.flatten().map_or(len, |word| word.len()))
}

/// The last is [`Kind::End`].
pub(super) fn tokens(text: &str, file: u32) -> Vec<Token<'_>> {
    let (mut tokens, mut rest) = (Vec::new(), text);
    let (mut starts_line, mut follows_space) = (true, true);
    let line_length = |rest: &str| run_of(rest, |it| it != '\n' && it != '\r');
    loop {
        let at = (text.len() - rest.len()) as u32;
        let (kind, len) = match rest.chars().next() {
            None => (Some(Kind::End), 0),
            Some('\n' | '\r') => {
                starts_line = true;
                (None, 1)
            }
            Some(it) if it <= ' ' || it == '\u{feff}' || it.is_whitespace() => {
                (None, it.len_utf8())
            }
            Some('\\') if rest[1..].trim_start_matches([' ', '\t']).starts_with(['\r', '\n']) => {
                let end = line_length(rest);
                (None, end + 1 + usize::from(rest[end..].starts_with("\r\n")))
            }
            _ if rest.starts_with("//") => {
                (rest.starts_with(NOTE).then_some(Kind::Note), line_length(rest))
            }
            _ if rest.starts_with("/*") => match rest[2..].find("*/") {
                Some(end) => (None, end + 4),
                None => (Some(Kind::Unclosed), rest.len()),
            },
            Some('"') => match run_of(&rest[1..], |it| !"\"\r\n".contains(it)) + 1 {
                end if rest[end..].starts_with('"') => (Some(Kind::Text), end + 1),
                end => (Some(Kind::Unclosed), end),
            },
            Some(it) if is_letter(it) || it == '.' => {
                let (kind, len) = word(rest);
                (Some(kind), len)
            }
            Some(it) => (Some(Kind::Sign), it.len_utf8()),
        };
        let own;
        (own, rest) = rest.split_at(len);
        let Some(kind) = kind else {
            follows_space = true;
            continue;
        };
        let text = match kind {
            Kind::Text => &own[1..len - 1],
            Kind::Note => own[NOTE.len()..].trim(),
            _ => own,
        };
        starts_line |= matches!(kind, Kind::End | Kind::Note);
        tokens.push(Token { kind, text, starts_line, follows_space, file, at, top: at });
        (starts_line, follows_space) = (false, false);
        if kind == Kind::End {
            return tokens;
        }
    }
}

/// In quotes, with `\xNN` for what could not stand there.
pub(super) fn quoted(letters: impl Iterator<Item = char>) -> String {
    let escaped = letters.map(|letter| match letter {
        ..' ' | '"' | '\\' | '\x7f'..='\u{a0}' => format!("\\x{:02x}", u32::from(letter)),
        _ => letter.into(),
    });
    format!("\"{}\"", escaped.collect::<String>())
}

/// Undoes [`quoted`], but for the quotes.
pub(super) fn unescaped(text: &str) -> String {
    let mut pieces = text.split("\\x");
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let escape = piece.split_at_checked(2);
        match escape.and_then(|(code, rest)| Some((u8::from_str_radix(code, 16).ok()?, rest))) {
            Some((code, rest)) => plain.extend([char::from(code)].into_iter().chain(rest.chars())),
            None => plain.extend(["\\x", piece]),
        }
    }
    plain
}
