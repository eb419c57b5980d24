//! BMG: a game's text.

use super::tags::{Dialect, Run};
use super::unstated_encoding;
use crate::read::{Pointer, Reader};
use crate::{Error, Result, Span, TextEncoding};

/// A BMG file.
///
/// ```
/// # let file = hexcavate_samples::screen::bmg(1, &[b"\x1a\x06\xff\0\0\x01Hello"]);
/// let file = hexcavate_core::screen::Messages::parse(&file);
/// assert_eq!(file.messages[0].text, "{colour 1}Hello");
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Messages {
    /// In the order of their entries, with those that are empty.
    pub messages: Vec<Message>,
    /// What stopped the reading.
    pub fault: Option<Error>,
    pub(super) dialect: Option<Dialect>,
    /// The block that holds the text.
    pub(super) data: Span,
}

/// One of the [`Messages`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Message {
    /// What the game calls it, where the file says.
    pub id: Option<u32>,
    /// With its escapes as words in braces. A brace of its own is doubled.
    pub text: String,
    /// Its bytes, with the closing NUL.
    pub span: Span,
    /// Where its offset is stored.
    pub(super) entry: u64,
}

impl Messages {
    /// That of its text, once any has been read.
    pub fn encoding(&self) -> Option<TextEncoding> {
        self.dialect.map(|it| it.encoding)
    }

    pub(super) fn fill(&mut self, r: &mut Reader<'_>) -> Result<()> {
        let (count, stated) = r.block_header(b"MESGbmg1", "encoding")?;
        let (mut entries, mut entry_size, mut base) = (Vec::new(), 0, 0);
        // The entries come first, and lead into this.
        _ = r.quiet().blocks(count, &mut |tag, r| {
            base = if tag == "DAT1" { r.offset() } else { base };
            Ok(())
        });
        r.blocks(count, &mut |tag, r| match tag {
            "INF1" => {
                let (count, at) = (r.count("count", Reader::u16)?, r.offset());
                entry_size = r.u16("entry_size")?;
                r.fields("u16 group, u8 colour, unused 1")?;
                if entry_size < 4 {
                    bail!(malformed, at, "entry_size is {entry_size}");
                }
                entries = r.array_of("entries", count, entry_size.into(), move |r| {
                    read_entry(r, base, entry_size)
                })?;
                Ok(())
            }
            "DAT1" => self.read_text(r, &entries, stated, entry_size),
            "MID1" => {
                let count = r.count("count", Reader::u16)?;
                r.fields("u8 format form, unused 4")?;
                let ids = r.array_of("ids", count, 4, |r| r.u32("id"))?;
                self.messages.iter_mut().zip(ids).for_each(|(message, id)| message.id = Some(id));
                Ok(())
            }
            "STR1" => {
                let text = self
                    .encoding()
                    .filter(|it| it.unit() == 1)
                    .unwrap_or(TextEncoding::WINDOWS_1252);
                let more =
                    |r: &Reader<'_>, _| r.rest().iter().any(|&it| it != 0) && r.rest().contains(&0);
                r.with_text_encoding(text).run_while("strings", more, |r| r.cstr("string"), drop)
            }
            "FLW1" => {
                let counts = r.fields("u16 node_count branch_count, unused 4")?;
                r.rows(
                    "nodes",
                    counts.whole("node_count").into(),
                    8,
                    "u8 kind detail, u16 first second third",
                )?;
                r.rows("branches", counts.whole("branch_count").into(), 2, "u16 node")?;
                r.remainder("branch_flags")
            }
            "FLI1" => {
                let count = r.fields("u16 count, u8 entry_size, unused 5")?.whole("count");
                r.rows("flows", count.into(), 8, "u16 id, unused 2, u16 node, unused 2")
            }
            _ => Ok(()),
        })
    }

    fn read_text(
        &mut self,
        r: &mut Reader<'_>,
        entries: &[Pointer],
        stated: u8,
        entry_size: u16,
    ) -> Result<()> {
        let mut dialect = Dialect { encoding: TextEncoding::WINDOWS_1252, entry_size };
        dialect.encoding =
            match stated {
                0 => {
                    let (mut rest, mut text) = (r.rest(), Vec::new());
                    while let Some((runs, len)) = dialect.split(rest) {
                        text.extend(runs.into_iter().filter_map(|it| {
                            if let Run::Text(own) = it { Some(own) } else { None }
                        }));
                        rest = &rest[len..];
                    }
                    unstated_encoding(&text.join(&0))
                }
                1 => TextEncoding::WINDOWS_1252,
                2 => TextEncoding::labelled("utf-16be").unwrap_or(TextEncoding::UTF_8),
                3 => TextEncoding::SHIFT_JIS,
                4 => TextEncoding::UTF_8,
                _ => bail!(unsupported, 0x10, "there is no encoding {stated}"),
            };
        (self.dialect, self.data) = (Some(dialect), r.extent());
        self.messages.clear();
        let read = move |r: &mut Reader<'_>| {
            let cause = "the message has no closing NUL, or an escape in it is cut";
            let (runs, len) =
                dialect.split(r.rest()).ok_or_else(|| Error::malformed(r.offset(), cause))?;
            let text = dialect.spell(&runs);
            r.rendered("text", len, |_| text.clone()).map(|_| text)
        };
        if r.trace.is_on() {
            let is_last =
                |r: &Reader<'_>| r.rest().len() < 32 && r.rest().iter().all(|&it| it == 0);
            let more = |r: &Reader<'_>, _| !is_last(r) && dialect.split(r.rest()).is_some();
            r.clone().run_while("texts", more, read, drop)?;
        }
        // Entries may share their text, so a small file could spell out any amount.
        let mut room = 64 * r.extent().len + (1 << 20);
        for &entry in entries {
            let own = &mut r.quiet().follow(entry)?;
            let (text, span) = (read(own)?, own.since(entry.target));
            let cause = "its entries lead to the same text again and again";
            room = room.checked_sub(span.len).ok_or_else(|| Error::limit(entry.at, cause))?;
            self.messages.push(Message { id: None, text, span, entry: entry.at });
        }
        Ok(())
    }
}

fn read_entry(r: &mut Reader<'_>, base: u64, size: u16) -> Result<Pointer> {
    let (at, target) = (r.offset(), base + u64::from(r.u32("text")?));
    r.leads_to(Some(target));
    match size {
        20 => r.fields(
            "u16 id event_label, u8 speaker box_kind draw_kind box_position item line_arrangement \
             sound camera base_animation face_animation, unused 2",
        ).map(drop),
        12 => r.fields("u16 start_frame end_frame, u8 sound, unused 3").map(drop),
        _ => r.bytes("attributes", usize::from(size) - 4).map(drop),
    }?;
    Ok(Pointer { name: "text", at, target })
}
