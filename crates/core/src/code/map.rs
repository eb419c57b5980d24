//! Symbol maps, as CodeWarrior's linker and Dolphin write them.

use crate::decode_text;

/// The symbols of a `.map` file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct SymbolMap {
    /// The names of the sections that have anything in them, in the map's order.
    pub sections: Vec<String>,
    /// In the map's order, without those that the linker left out.
    pub symbols: Vec<Symbol>,
}

/// A function or a variable.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Symbol {
    /// As the compiler spells it.
    pub name: String,
    /// An index into the map's sections.
    pub section: usize,
    /// Where it is loaded. In a module's map, it counts from the start of its section.
    pub address: u32,
    /// Its length in bytes.
    pub size: u32,
}

impl SymbolMap {
    /// Lines that are not symbols are passed over.
    pub fn parse(bytes: &[u8]) -> Self {
        let (mut map, mut heading) = (Self::default(), None);
        for line in decode_text(bytes).lines().map(str::trim) {
            if let Some(name) = line.strip_suffix(" section layout") {
                heading = Some(name.to_owned());
            }
            let Some((address, size, name)) = read_line(line) else { continue };
            map.sections.extend(heading.take());
            // A name with a dot is that of one object's share of the section.
            if let Some(section) =
                map.sections.len().checked_sub(1).filter(|_| !name.starts_with(['.', '*']))
            {
                map.symbols.push(Symbol { name: name.into(), section, address, size });
            }
        }
        map
    }
}

fn read_line(line: &str) -> Option<(u32, u32, &str)> {
    let mut words = line.split_whitespace();
    let mut number = || u32::from_str_radix(words.next()?, 16).ok();
    let (_, size, address) = (number()?, number()?, number()?);
    // An offset in the file may follow, and then the alignment.
    let is_number = |word: &&str| {
        word.bytes().all(|it| it.is_ascii_digit())
            || word.len() == 8 && u32::from_str_radix(word, 16).is_ok()
    };
    Some((address, size, words.find(|word| !is_number(word))?))
}

pub(crate) fn sniff(head: &[u8]) -> bool {
    [&b" section layout"[..], b"Link map of "]
        .iter()
        .any(|it| memchr::memmem::find(head, it).is_some())
}
