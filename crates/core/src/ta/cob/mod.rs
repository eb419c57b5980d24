//! COB, the compiled script that moves a unit's pieces.

mod hazards;
mod listing;
mod op;

pub use listing::Line;
pub(super) use op::Inline;
pub use op::{Instruction, Op};

use crate::dissect::{Field, Role, Value};
use crate::error::warn;
use crate::limits::{self, Budget};
use crate::read::{Count, Pointer, Reader};
use crate::{Result, Span, Warning};

const KINGDOMS: u32 = 6;

/// A COB file.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Script {
    /// 4 in Total Annihilation and 6 in Kingdoms.
    pub version: u32,
    /// How many variables its threads share.
    pub statics: u32,
    /// Instructions, and whatever else the compiler left among them.
    pub code: Vec<u32>,
    /// The offset of the code's first word.
    pub code_start: u64,
    /// The places at which a thread can start.
    pub routines: Vec<Routine>,
    /// The names of the model's pieces that it uses.
    pub pieces: Vec<String>,
    /// Sounds and mission commands.
    pub sounds: Vec<String>,
    /// What is odd in it.
    pub warnings: Vec<Warning>,
}

/// What the script language calls a script.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Routine {
    /// Case matters, and of two with one name the first is used.
    pub name: String,
    /// Its first word in the code.
    pub entry: u32,
}

impl Script {
    /// Reads a COB file.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        read(&mut Reader::new(bytes))
    }

    /// The bytes of `count` words of the code.
    pub fn span(&self, first: u32, count: u32) -> Span {
        Span::new(self.code_start + 4 * u64::from(first), 4 * u64::from(count))
    }
}

/// The code always follows the header.
pub(crate) fn sniff(head: &[u8]) -> bool {
    let word = |at: usize| head.get(at..)?.first_chunk().copied().map(u32::from_le_bytes);
    matches!(
        (word(0), word(20), word(36)),
        (Some(4), Some(0), Some(44)) | (Some(6), Some(0), Some(52))
    )
}

struct Header {
    version: u32,
    statics: u32,
    code: (Pointer, Count),
    entries: Pointer,
    routine_names: (Pointer, Count),
    piece_names: (Pointer, Count),
    sound_names: Option<(Pointer, Count)>,
}

fn header(r: &mut Reader<'_>) -> Result<Header> {
    let version = r.u32("version")?;
    r.means(|| if version == KINGDOMS { "Kingdoms" } else { "Total Annihilation" });
    if version > 0xff {
        bail!(unsupported, 0, "this is not a unit's script: those are of version 4 or 6");
    }
    let count = |r: &mut Reader<'_>, name| {
        let count = r.count(name, Reader::u32)?;
        limits::check_entries(count.value, count.at).map(|()| count)
    };
    let (routines, pieces) = (count(r, "script_count")?, count(r, "piece_count")?);
    let (words, statics) = (count(r, "code_words")?, count(r, "static_count")?.value as u32);
    r.u32("reserved")?;
    let entries = r.pointer("entries")?;
    let routine_names = (r.pointer("script_names")?, routines);
    let piece_names = (r.pointer("piece_names")?, pieces);
    let code = (r.pointer("code")?, words);
    r.pointer("strings")?;
    let sound_names = match version {
        KINGDOMS => Some((r.pointer("sound_names")?, count(r, "sound_count")?)),
        _ => None,
    };
    Ok(Header { version, statics, code, entries, routine_names, piece_names, sound_names })
}

/// The pointer of an empty table may lead anywhere.
fn table<'a>(r: &Reader<'a>, (pointer, count): (Pointer, Count)) -> Result<Reader<'a>> {
    if count.value == 0 { Ok(*r) } else { r.follow(pointer) }
}

fn names(
    r: &Reader<'_>,
    name: &'static str,
    place: (Pointer, Count),
    budget: &mut Budget,
) -> Result<Vec<String>> {
    if place.1.value == 0 {
        return Ok(Vec::new());
    }
    r.follow(place.0)?.record(name, |r| {
        let pointers = r.array_of("offsets", place.1, 4, |r| r.pointer("name"))?;
        let named = pointers.into_iter().enumerate().map(|(index, pointer)| {
            let text = r.follow(pointer)?.cstr("name")?;
            r.trace.title(Some(index), &text);
            budget.spend(text.len() as u64, pointer.at).map(|()| text)
        });
        named.collect()
    })
}

pub(crate) fn read(r: &mut Reader<'_>) -> Result<Script> {
    let header = r.record("header", header)?;
    let budget = &mut Budget::for_input(r.extent().len);
    let code =
        table(&r.quiet(), header.code)?.array_of("code", header.code.1, 4, |r| r.u32("word"))?;
    let (code_start, count) = (header.code.0.target, header.routine_names.1);
    let entries = table(r, (header.entries, count))?.array_of("entries", count, 4, move |r| {
        let entry = r.u32("entry")?;
        r.leads_to(Some(code_start + 4 * u64::from(entry)));
        Ok(entry)
    })?;
    let routine_names = names(r, "script_names", header.routine_names, budget)?;
    let routines = routine_names.into_iter().zip(entries);
    let mut script = Script {
        version: header.version,
        statics: header.statics,
        code,
        code_start,
        routines: routines.map(|(name, entry)| Routine { name, entry }).collect(),
        pieces: names(r, "piece_names", header.piece_names, budget)?,
        sounds: match header.sound_names {
            Some(place) => names(r, "sound_names", place, budget)?,
            None => Vec::new(),
        },
        warnings: Vec::new(),
    };
    if !matches!(script.version, 4 | KINGDOMS) {
        let message = || format!("version {} is unknown, and is read as 4", header.version);
        warn(&mut script.warnings, 0, message);
    }
    if r.trace.is_on() {
        r.trace.group("code", || dissect_code(r, &script));
        r.trace.sort();
    }
    Ok(script)
}

fn dissect_code(r: &Reader<'_>, script: &Script) {
    let lines = script.disassemble();
    for routine in lines.chunk_by(|_, next| next.labels.is_empty()) {
        r.trace.group("script", || {
            for line in routine {
                let value = Value::Text(line.operands.clone());
                let mut field = Field::leaf(line.name, line.span, "op", Role::Number, value);
                field.target = line.target.map(|word| script.span(word, 0).start);
                field.role = match (line.name, field.target) {
                    (listing::DATA, _) => Role::Bulk,
                    (_, Some(_)) => Role::Pointer,
                    _ => Role::Number,
                };
                r.trace.add(|| field);
            }
        });
        r.trace.title(None, &routine[0].labels.join(", "));
        r.trace.amend(|field| field.meaning = None);
    }
}
