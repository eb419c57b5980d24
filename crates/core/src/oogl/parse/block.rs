//! What appearances, materials, lights, textures and images share: attributes in braces.

use super::number::is_space;
use super::text::{RGBA, Text, excerpt};
use super::{Context, tree};
use crate::oogl::{Expected, Link, Setting};
use crate::text::listed;
use crate::{Result, Span};

/// An attribute's name, and the marks before it.
pub(super) struct Attribute {
    /// In lower case.
    pub(super) name: String,
    pub(super) is_on: bool,
    pub(super) is_unset: bool,
    pub(super) overrides: bool,
}

impl Attribute {
    fn take(t: &mut Text<'_>) -> Result<Self> {
        let rest = t.rest();
        let marks = rest.iter().take_while(|&&byte| b"+-*!".contains(&byte) || is_space(byte));
        let (marks, rest) = rest.split_at(marks.count());
        let name = Text::new(rest, 0, t.trace).word();
        if marks.len() + name.len() == 0 {
            return Err(t.expected("an attribute"));
        }
        let [is_off, is_unset, overrides] = [b'-', b'!', b'*'].map(|mark| marks.contains(&mark));
        let meanings =
            [(is_off, "off"), (is_unset, "unset"), (overrides, "overrides what is below")];
        let meaning = listed(meanings.iter().filter_map(|&(holds, word)| holds.then_some(word)));
        t.take("attribute", marks.len() + name.len(), &meaning);
        Ok(Self {
            name: excerpt(name, 40).to_ascii_lowercase(),
            is_on: !is_off,
            is_unset,
            overrides,
        })
    }

    /// Reads its value into `slot`. One that is being unset needs none.
    pub(super) fn set<'a, T>(
        &self,
        t: &mut Text<'a>,
        slot: &mut Option<Setting<T>>,
        read: impl FnOnce(&mut Text<'a>) -> Result<T>,
    ) -> Result<()> {
        *slot = None;
        if !self.is_unset {
            *slot = Some(Setting { value: read(t)?, overrides: self.overrides });
        } else if super::number::float(t.rest()).is_some() {
            read(t)?;
        }
        Ok(())
    }
}

pub(super) fn number(t: &mut Text<'_>) -> Result<f32> {
    t.float("value")
}

pub(super) fn colour(t: &mut Text<'_>) -> Result<[f32; 3]> {
    t.floats("colour", &RGBA)
}

/// What a block has besides its attributes.
pub(super) struct Block {
    pub(super) span: Span,
    pub(super) name: Option<String>,
    pub(super) link: Option<Link>,
}

/// Reads a block, from its `keyword` if that is still ahead. `attribute` reads what follows each
/// name, and says whether it knew the name. Without braces a block has one attribute, unless it
/// is all that its file holds.
pub(super) fn read(
    t: &mut Text<'_>,
    cx: &mut Context,
    (keyword, expected): (&'static str, Expected),
    attribute: &mut dyn FnMut(&mut Text<'_>, &mut Context, &Attribute) -> Result<bool>,
) -> Result<Block> {
    wrapped(t, cx, (keyword, expected), &mut |t, cx| setting(t, cx, keyword, attribute))
}

/// What stands round a block's attributes or a matrix's numbers, which `inner` reads: `keyword`,
/// braces and a name, or a link in their place.
pub(super) fn wrapped(
    t: &mut Text<'_>,
    cx: &mut Context,
    (keyword, expected): (&'static str, Expected),
    inner: &mut dyn FnMut(&mut Text<'_>, &mut Context) -> Result<()>,
) -> Result<Block> {
    let (start, mut depth) = (t.offset(), 0_usize);
    let is_matrix = keyword.ends_with("transform");
    let (noun, meaning) = if is_matrix { ("transform", "a matrix follows") } else { (keyword, "") };
    let is_whole_file = !is_matrix && std::mem::take(&mut cx.is_bare_block);
    let (mut name, mut link) = (None, None);
    t.group(keyword, |t| {
        loop {
            if t.mark(b'{') {
                depth += 1;
                continue;
            } else if t.accept(keyword, meaning) || t.mark(b'=') {
                continue;
            } else if let Some(defined) = tree::definition(t)? {
                name = Some(defined);
                continue;
            } else if depth > 0 && t.is_at_end_of_object() {
                t.close(b'}', noun)?;
                depth -= 1;
            } else if let Some(found) = tree::link(t, cx, expected)? {
                link = Some(found);
            } else {
                inner(t, cx)?;
            }
            if depth == 0 && (!is_whole_file || t.is_at_end_of_object()) {
                return Ok(Block { span: t.since(start), name, link });
            }
        }
    })
}

fn setting(
    t: &mut Text<'_>,
    cx: &mut Context,
    keyword: &str,
    attribute: &mut dyn FnMut(&mut Text<'_>, &mut Context, &Attribute) -> Result<bool>,
) -> Result<()> {
    let start = t.offset();
    cx.count_entry(start)?;
    let name = t.group("setting", |t| {
        let found = Attribute::take(t)?;
        if !attribute(t, cx, &found)? {
            cx.warn(start, || {
                format!("\"{}\" is no attribute of the {keyword}, and is skipped", found.name)
            });
            while super::number::float(t.rest()).is_some() {
                t.float("unused")?;
            }
            if t.peek() == Some(b'{') {
                let len =
                    tree::braced_len(t.rest()).ok_or_else(|| t.fault("this { is never closed"))?;
                t.take("unused", len, "");
            }
        }
        Ok(found.name)
    })?;
    t.title(start, || name);
    Ok(())
}
