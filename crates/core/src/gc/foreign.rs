//! Other programs' archives, which share the suffix `.arc` and are only named.

use crate::{Error, Result, Source, Span, text};

/// These are told by their first bytes whatever they are called, since many are a `.szs`.
const NINTENDOS: [(&[u8], &str); 5] = [
    (b"SARC\0\x14", "a Wii U SARC archive"),
    (b"SARC\x14\0", "a 3DS or Switch SARC archive"),
    (b"NARC\xfe\xff", "a Nintendo DS NARC archive"),
    (b"darc\xff\xfe", "a 3DS DARC archive"),
    (b"darc\xfe\xff", "a Wii U DARC archive"),
];

const OTHERS: [(&[u8], &str); 13] = [
    (b"SARC", "a SARC archive"),
    (b"NARC", "a NARC archive"),
    (b"ARC\0", "a Capcom MT Framework, Titan Quest or Super Smash Bros. Brawl archive"),
    (b"\0CRA", "a Capcom MT Framework archive"),
    (b"ArC\x01", "a FreeArc archive"),
    (b"\x10\x32\x54\x76\x98\xef\xcd\xab", "a Super Smash Bros. Ultimate archive"),
    (b"CPK ", "a CRI Middleware CPK archive"),
    (b"PK\x03\x04", "a ZIP archive"),
    (b"Rar!", "a RAR archive"),
    (b"7z\xbc\xaf", "a 7-Zip archive"),
    (b"\x1f\x8b", "a gzip stream"),
    (b"\x28\xb5\x2f\xfd", "a Zstandard stream"),
    (b"filedesc://", "an Internet Archive web crawl"),
];

pub(crate) fn sniff(head: &[u8]) -> bool {
    NINTENDOS.iter().any(|(magic, _)| head.starts_with(magic))
}

fn guess(head: &[u8]) -> Option<&'static str> {
    let known = NINTENDOS.iter().chain(&OTHERS).find(|(magic, _)| head.starts_with(magic));
    known.map(|(_, name)| *name).or(match head {
        [0x1a, 1..=9, ..] => Some("a DOS archive by SEA's ARC or PKARC"),
        _ if text::looks_like_text(head) => Some("text"),
        _ => None,
    })
}

pub(crate) fn refuse<T>(source: &dyn Source) -> Result<T> {
    let head = source.read(Span::new(0, 256))?;
    let sign = match guess(&head) {
        Some(name) => format!("it seems to be {name}"),
        None => format!("it begins with \"{}\"", head[..head.len().min(4)].escape_ascii()),
    };
    let cause = format!("this is another program's file, not a RARC or U8 archive: {sign}");
    Err(Error::unsupported(0, cause))
}
