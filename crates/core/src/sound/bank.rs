//! BAA and AAF: a game's sound tables, among them the WSYS that say what each AW file holds.

use super::{Codec, Sound};
use crate::read::{Pointer, Reader};
use crate::{Error, Result, Span, limits};

const WAVE_SIZE: u64 = 0x24;

/// The waves that a BAA or an AAF lists.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Bank {
    /// Those before the fault, if there is one.
    pub files: Vec<WaveFile>,
    /// What stopped the reading.
    pub fault: Option<Error>,
    /// How many more bytes of records may be read, since offsets may lead to the same ones.
    room: u64,
}

/// What one AW file holds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct WaveFile {
    /// The AW's name.
    pub name: String,
    /// Its record in the bank.
    pub span: Span,
    /// In the order of their records.
    pub waves: Vec<Wave>,
}

/// One sound in an AW file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Wave {
    /// What instruments call it.
    pub id: Option<u16>,
    /// Its record in the bank.
    pub record: Span,
    /// Its span counts in the AW.
    pub sound: Sound,
}

impl Bank {
    /// Reads either kind, as far as it can.
    pub fn parse(bytes: &[u8]) -> Self {
        let mut bank = Self::default();
        bank.fault = bank.fill(&mut Reader::new(bytes)).err();
        bank
    }

    pub(crate) fn dissect(r: &mut Reader<'_>) -> Result<()> {
        Self::default().fill(r)
    }

    fn fill(&mut self, r: &mut Reader<'_>) -> Result<()> {
        self.room = 2 * r.extent().len;
        let r = &mut r.big_endian_shift_jis();
        if r.rest().starts_with(b"AA_<") { self.read_baa(r, 0) } else { self.read_aaf(r) }?;
        r.claim_padding(r.extent());
        Ok(())
    }

    fn spend(&mut self, bytes: u64, at: u64) -> Result<()> {
        let cause = "its offsets lead to the same records again and again";
        self.room = self.room.checked_sub(bytes).ok_or_else(|| Error::limit(at, cause))?;
        Ok(())
    }

    fn read_baa(&mut self, r: &mut Reader<'_>, depth: usize) -> Result<()> {
        let (base, mut parts) = (r.offset(), Vec::new());
        limits::check_depth(depth, base, "banks")?;
        r.record("commands", |r| {
            r.magic(b"AA_<")?;
            loop {
                let (at, tag) = (r.offset(), r.padded_str("command", 4)?);
                self.spend(4, at)?;
                let (before, name, has_end, after) = match &*tag {
                    ">_AA" => return Ok(()),
                    "ws  " => ("u32 id", "wave_system", false, "hex flags"),
                    "bnk " => ("u32 wave_system_id", "instruments", false, ""),
                    "bms " => ("hex id", "sequence", true, ""),
                    "bst " => ("", "sound_table", true, ""),
                    "bstn" => ("", "sound_names", true, ""),
                    "bsc " => ("", "effect_sequences", true, ""),
                    "bsft" => ("", "stream_paths", false, ""),
                    "bfca" => ("", "effects", false, ""),
                    "baac" => ("", "banks", true, ""),
                    "bl_<" | "vbnk" => ("u32 first second", "", false, ""),
                    "bmsa" | "dsqb" | "sect" => ("u32 argument", "", false, ""),
                    ">_bl" => ("", "", false, ""),
                    _ => bail!(malformed, at, "there is no command \"{}\"", tag.escape_debug()),
                };
                r.fields(before)?;
                if !name.is_empty() {
                    let start = r.pointer_from(base, name)?;
                    let end = has_end.then(|| r.pointer_from(base, "end")).transpose()?;
                    parts.push((start, end.map(|end| end.target.saturating_sub(start.target))));
                }
                r.fields(after)?;
            }
        })?;
        parts.into_iter().try_for_each(|(start, len)| self.read_part(r, start, len, depth))
    }

    fn read_aaf(&mut self, r: &mut Reader<'_>) -> Result<()> {
        const PARTS: [&str; 9] = [
            "end",
            "sound_table",
            "instruments",
            "wave_system",
            "sequence_index",
            "stream_list",
            "scenes",
            "effect_scenes",
            "other",
        ];
        let (mut parts, mut first) = (Vec::new(), u64::MAX);
        r.record("index", |r| {
            // Sunshine's has no last zero.
            while r.offset() < first {
                let (at, kind) = (r.offset(), r.u32("kind")? as usize);
                r.one_of(&PARTS);
                let name = match PARTS.get(kind) {
                    Some(&"end") => break,
                    Some(name) => name,
                    None => bail!(malformed, at, "there is no part of kind {kind}"),
                };
                while let Some(start) = r.pointer(name)?.unless_null() {
                    let layout = if matches!(kind, 2 | 3) { "u32 size id" } else { "u32 size" };
                    parts.push((start, Some(r.fields(layout)?.whole("size").into())));
                    first = first.min(start.target);
                }
            }
            Ok(())
        })?;
        parts.into_iter().try_for_each(|(start, len)| self.read_part(r, start, len, 0))
    }

    fn read_part(
        &mut self,
        r: &Reader<'_>,
        start: Pointer,
        len: Option<u64>,
        depth: usize,
    ) -> Result<()> {
        let (r, base) = (&mut r.follow(start)?, start.target);
        let offsets = |r: &mut Reader<'_>| {
            let count = r.count("count", Reader::u32)?;
            r.array_of("offsets", count, 4, move |r| r.pointer_from(base, "offset"))
        };
        r.record(start.name, |r| match (start.name, len) {
            ("wave_system", _) => self.read_wave_system(r),
            ("banks", _) => offsets(r)?.into_iter().try_for_each(|start| {
                r.follow(start)?.record("bank", |r| self.read_baa(r, depth + 1))
            }),
            ("stream_paths", _) => {
                r.magic(b"bsft")?;
                offsets(r)?.into_iter().try_for_each(|start| {
                    let path = r.follow(start)?.cstr("path")?;
                    self.spend(4 + path.len() as u64, start.at)
                })
            }
            ("instruments", _) => {
                r.magic(b"IBNK")?;
                let size = r.fields("u32 size id version")?.whole("size");
                r.bytes("data", size.saturating_sub(16) as usize).map(drop)
            }
            (_, len) => r.bytes("data", len.unwrap_or(0).min(u32::MAX.into()) as usize).map(drop),
        })
    }

    fn read_wave_system(&mut self, r: &mut Reader<'_>) -> Result<()> {
        let base = r.offset();
        let offsets = move |r: &mut Reader<'_>, name: &'static str| {
            let count = r.count("count", Reader::u32)?;
            r.array_of(name, count, 4, move |r| r.pointer_from(base, "offset"))
        };
        r.magic(b"WSYS")?;
        let size = r.fields("u32 size id wave_count")?.whole("size");
        let (files, scenes) = (r.pointer_from(base, "files")?, r.pointer_from(base, "scenes")?);
        let files = r
            .follow(files)?
            .record("files", |r| r.magic(b"WINF").and_then(|()| offsets(r, "files")))?;
        let scenes = r.follow(scenes)?.record("scenes", |r| {
            r.magic(b"WBCT")?;
            r.unused(4).and_then(|()| offsets(r, "scenes"))
        })?;
        self.spend(4 * (files.len() + scenes.len()) as u64, base)?;
        for (place, start) in files.into_iter().enumerate() {
            r.follow(start)?.record("file", |r| {
                let (name, records) = (r.padded_str("name", 0x70)?, offsets(r, "wave_offsets")?);
                let span = r.since(start.target);
                self.spend(span.len + records.len() as u64 * WAVE_SIZE, start.target)?;
                self.files.push(WaveFile { name, span, waves: Vec::new() });
                let own = self.files.len() - 1;
                r.record("waves", |r| {
                    records.into_iter().try_for_each(|record| {
                        self.files[own].waves.push(r.follow(record)?.record("wave", read_wave)?);
                        Ok(())
                    })
                })?;
                let Some(&scene) = scenes.get(place) else { return Ok(()) };
                r.follow(scene)?.record("scene", |r| {
                    r.magic(b"SCNE").and_then(|()| r.unused(8))?;
                    for (name, magic) in [("ids", b"C-DF"), ("extra", b"C-EX"), ("stays", b"C-ST")]
                    {
                        let Some(start) = r.pointer_from(base, name)?.unless_null() else {
                            continue;
                        };
                        let ids = r.follow(start)?.record(name, |r| {
                            r.magic(magic)?;
                            let id = |at| {
                                r.follow(at)?
                                    .record("id", |r| r.u16("file").and_then(|_| r.u16("wave")))
                            };
                            offsets(&mut r.clone(), "offsets")?
                                .into_iter()
                                .map(id)
                                .collect::<Result<Vec<_>>>()
                        })?;
                        self.spend(4 * ids.len() as u64, start.target)?;
                        let waves = self.files[own].waves.iter_mut().filter(|_| name == "ids");
                        waves.zip(ids).for_each(|(wave, id)| wave.id = Some(id));
                    }
                    Ok(())
                })
            })?;
            r.trace.title(Some(place), self.files.last().map_or("", |it| &it.name));
        }
        // The game fills the rest of each record as it runs, and the files have leftovers there.
        let gaps = r.trace.gaps(r.within(Span::new(base, size.into())).extent());
        r.trace.group("unused", || gaps.into_iter().for_each(|gap| r.trace.bulk("unused", gap)));
        Ok(())
    }
}

fn read_wave(r: &mut Reader<'_>) -> Result<Wave> {
    const CODECS: [Codec; 4] = [Codec::Afc, Codec::NarrowAfc, Codec::Signed8, Codec::Signed16];
    let start = r.offset();
    r.unused(1)?;
    let number = r.choice("codec", &CODECS.map(Codec::name))?;
    let Some(&codec) = CODECS.get(usize::from(number)) else {
        bail!(malformed, start + 1, "there is no codec {number}");
    };
    let values = r.fields(
        "u8 root_key, unused 1, f32 sample_rate, u32 offset size is_looped loop_start loop_end samples, \
         i16 loop_last loop_before_last",
    )?;
    let span = Span::new(values.whole("offset").into(), values.whole("size").into());
    let rate = values.number("sample_rate").round() as u32;
    let mut sound = Sound::new(codec, 1, rate, span, start + 4)?;
    let ends = [values.whole("loop_start"), values.whole("loop_end")];
    sound.limit(values.whole("samples"), values.is_set("is_looped").then_some(ends));
    Ok(Wave { id: None, record: r.since(start), sound })
}
