//! BLO: a screen, as a tree of panes. Both versions give the same [`Pane`].

use super::unstated_encoding;
use crate::read::{Reader, Values};
use crate::{Error, Result, Span, limits};

type Rgba = [u8; 4];
const WHITE: Rgba = [255; 4];
const WHOLE: [[f32; 2]; 4] = [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]];
const CORNERS: [&str; 4] = ["top_left", "top_right", "bottom_left", "bottom_right"];

/// A BLO file.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Screen {
    /// Its width and height.
    pub size: [u16; 2],
    /// In the order that they are drawn, each after its parent.
    pub panes: Vec<Pane>,
    /// What stopped the reading.
    pub fault: Option<Error>,
    textures: Vec<String>,
    fonts: Vec<String>,
    /// Each material's texture and colours, and its font.
    materials: Vec<(Fill, String)>,
}

/// A group, a picture, a window or a box of text.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Pane {
    /// Its block's tag, such as `PIC2`.
    pub kind: String,
    /// What the game's code calls it.
    pub name: String,
    /// An index into the screen's panes.
    pub parent: Option<usize>,
    /// Whether it shows until the game says otherwise.
    pub is_visible: bool,
    /// Where its origin lies, from its parent's origin.
    pub position: [f32; 2],
    /// Its left, top, width and height, from its own origin.
    pub rectangle: [f32; 4],
    /// What it and its children are scaled by.
    pub scale: [f32; 2],
    /// How far they are turned, in degrees against the clock.
    pub turn: f32,
    /// The point that they turn about, from its origin.
    pub pivot: [f32; 2],
    /// 255 is opaque.
    pub alpha: u8,
    /// Whether its parent's alpha applies too.
    pub inherits_alpha: bool,
    /// A picture, or a window's inside.
    pub fill: Option<Fill>,
    /// A window's corners: top left, top right, bottom left and bottom right.
    pub frame: Vec<Fill>,
    /// A box's text.
    pub lettering: Option<Lettering>,
    /// Its block.
    pub span: Span,
}

/// What a rectangle is painted with. Corners are in the order of [`Pane::frame`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Fill {
    /// The name of a BTI file, or empty.
    pub texture: String,
    /// The point of the texture at each corner, from 0 to 1.
    pub coordinates: [[f32; 2]; 4],
    /// What the texture's black and its white become.
    pub range: [Rgba; 2],
    /// What each corner is then multiplied by.
    pub colours: [Rgba; 4],
    /// The part of the pane that it covers, where that is not all.
    pub inset: Option<[f32; 4]>,
}

/// The text of a [`Pane`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Lettering {
    /// It is often a stand-in for what the game writes there.
    pub text: String,
    /// The name of a BFN file.
    pub font: String,
    /// A glyph's width and height.
    pub size: [f32; 2],
    /// What is added between letters, and the distance between lines.
    pub spacing: [f32; 2],
    /// Across and down: 0 is the start, 0.5 the middle and 1 the end.
    pub alignment: [f32; 2],
    /// At the top of a letter, and at its foot.
    pub colours: [Rgba; 2],
}

impl Default for Fill {
    fn default() -> Self {
        let (range, colours) = ([[0; 4], WHITE], [WHITE; 4]);
        Self { texture: String::new(), coordinates: WHOLE, range, colours, inset: None }
    }
}

impl Fill {
    /// Bit 1 mirrors it across, and bit 0 down.
    fn mirror(&mut self, bits: u32) {
        let swap = (bits >> 1 & 1 | bits << 1 & 2) as usize;
        self.coordinates = [0, 1, 2, 3].map(|corner| self.coordinates[corner ^ swap]);
    }
}

fn colour(values: &Values, name: &str) -> Option<Rgba> {
    values.find(name).map(|it| it.map(|part| part as u8))
}

fn corner_colours(values: &Values) -> [Rgba; 4] {
    CORNERS.map(|name| colour(values, name).unwrap_or(WHITE))
}

fn range(values: &Values) -> [Rgba; 2] {
    [colour(values, "black").unwrap_or_default(), colour(values, "white").unwrap_or(WHITE)]
}

fn read_reference(r: &mut Reader<'_>, name: &'static str) -> Result<String> {
    let text = r.record(name, |r| {
        let len = r.fields("u8 kind length")?.whole("length");
        if len == 0 { Ok(String::new()) } else { r.padded_str("name", len as usize) }
    })?;
    r.means(|| text.clone());
    Ok(text)
}

/// The first `count` of `layouts`, which a version 1 pane may leave out from the end.
fn read_optional(r: &mut Reader<'_>, count: u32, layouts: &'static str) -> Result<Values> {
    let mut values = Values::default();
    for layout in layouts.split(',').take(count as usize) {
        values.append(r.fields(layout)?);
    }
    Ok(values)
}

fn align(r: &mut Reader<'_>) -> Result<()> {
    r.bytes("padding", (r.offset().wrapping_neg() % 4) as usize).map(drop)
}

fn read_lettering(r: &mut Reader<'_>, own: &Values, font: String) -> Result<Lettering> {
    let len = own.whole("length") as usize;
    let encoding = unstated_encoding(r.rest().get(..len).unwrap_or_default());
    let text = r.with_text_encoding(encoding).padded_str("text", len)?;
    r.skip(len)?;
    let pair = |names: [&str; 2]| names.map(|it| own.number(it));
    Ok(Lettering {
        text,
        font,
        size: pair(["glyph_width", "glyph_height"]),
        spacing: pair(["letter_spacing", "line_spacing"]),
        alignment: ["across", "down"].map(|it| [0.5, 1.0, 0.0, 0.0][own.whole(it) as usize & 3]),
        colours: ["top", "bottom"].map(|it| colour(own, it).unwrap_or(WHITE)),
    })
}

/// The share of its width and height at which one of the nine anchors lies.
fn anchor(own: &Values) -> [f32; 2] {
    let anchor = own.whole("anchor").min(8);
    [anchor % 3, anchor / 3].map(|it| it as f32 / 2.0)
}

impl Screen {
    pub(super) fn fill(&mut self, r: &mut Reader<'_>) -> Result<()> {
        let magic = if r.rest().starts_with(b"SCRNblo2") { b"SCRNblo2" } else { b"SCRNblo1" };
        let ((count, _), mut parents) = (r.block_header(magic, "unused")?, Vec::new());
        r.blocks(count, &mut |tag, r| {
            let mut pane = match tag {
                "INF1" => {
                    self.size = [r.u16("width")?, r.u16("height")?];
                    return r.colour::<4>("background").map(drop);
                }
                "TEX1" => return read_names(r).map(|names| self.textures = names),
                "FNT1" => return read_names(r).map(|names| self.fonts = names),
                "MAT1" => return self.read_materials(r),
                "BGN1" => {
                    parents.push(self.panes.len().checked_sub(1));
                    return limits::check_depth(parents.len(), r.extent().start, "panes");
                }
                "END1" => return Ok(_ = parents.pop()),
                "PAN1" | "PIC1" | "WIN1" | "TBX1" => read_first_kind(tag, r)?,
                "PAN2" | "PIC2" | "WIN2" | "TBX2" => self.read_second_kind(tag, r)?,
                _ => return Ok(()),
            };
            (pane.kind, pane.parent) = (tag.into(), parents.last().copied().flatten());
            self.panes.push(Pane { span: r.extent(), ..pane });
            Ok(())
        })?;
        r.claim_padding(r.extent());
        Ok(())
    }

    fn read_second_kind(&self, tag: &str, r: &mut Reader<'_>) -> Result<Pane> {
        if tag != "PAN2" {
            r.magic(b"pan2").and_then(|()| r.u32("size"))?;
        }
        let mut own = r.fields("u16 record_size animation, u8 is_visible anchor, unused 2")?;
        let spell = |bytes: &[u8]| crate::text::windows_1252(bytes).replace('\0', "");
        let name = spell(r.rendered("name", 8, spell)?);
        r.rendered("user_tag", 8, spell)?;
        own.append(
            r.fields("f32 width height scale_x scale_y turn_x turn_y turn_z x y, unused 4")?,
        );
        let ([across, down], width, height) =
            (anchor(&own), own.number("width"), own.number("height"));
        let mut pane = Pane {
            name,
            is_visible: own.is_set("is_visible"),
            position: [own.number("x"), own.number("y")],
            rectangle: [-across * width, -down * height, width, height],
            scale: [own.number("scale_x"), own.number("scale_y")],
            turn: own.number("turn_z"),
            alpha: 255,
            ..Pane::default()
        };
        let material = |own: &Values, name| {
            self.materials.get(own.whole(name) as usize).cloned().unwrap_or_default()
        };
        match tag {
            "PIC2" => {
                let own = r.fields("u16 record_size material_id material, unused 2, u16 colour_0 colour_1 colour_2 colour_3")?;
                let point = |r: &mut Reader<'_>| {
                    Ok([r.i16("u")?, r.i16("v")?].map(|it| f32::from(it) / 256.0))
                };
                let coordinates = r.array("coordinates", 4, 4, point)?.try_into().unwrap_or(WHOLE);
                let colours =
                    corner_colours(&r.fields("rgba top_left top_right bottom_left bottom_right")?);
                pane.fill = Some(Fill { coordinates, colours, ..material(&own, "material").0 });
            }
            "TBX2" => {
                let own = r.fields(
                    "u16 record_size material_id material, i16 letter_spacing line_spacing, \
                     u16 glyph_width glyph_height, u8 across down, rgba top bottom, u8 is_connected, \
                     unused 3, u16 capacity length",
                )?;
                pane.lettering = Some(read_lettering(r, &own, material(&own, "material").1)?);
            }
            "WIN2" => {
                let own = r.fields(
                    "u16 id_0 id_1 id_2 id_3 corner_0 corner_1 corner_2 corner_3, u8 mirroring, unused 1, \
                     u16 left top inside_width inside_height material_id material, unused 10, \
                     rgba top_left top_right bottom_left bottom_right",
                )?;
                let corners =
                    ["corner_0", "corner_1", "corner_2", "corner_3"].map(|it| material(&own, it).0);
                frame(&mut pane, &own, material(&own, "material").0, corners);
            }
            _ => {}
        }
        Ok(pane)
    }

    fn read_materials(&mut self, r: &mut Reader<'_>) -> Result<()> {
        const TABLES: &str = "entries indices names indirect cull_modes colours channel_counts channels \
            tex_gen_counts tex_gens tex_matrices textures fonts tev_orders tev_colours konst_colours \
            stage_counts stages swap_modes swap_tables alpha_tests blending dithering";
        let (base, count) = (r.extent().start, r.fields("u16 count, unused 2")?.whole("count"));
        let tables =
            TABLES.split(' ').map(|name| r.pointer_from(base, name)).collect::<Result<Vec<_>>>()?;
        let find = |name, index: u32, stride: u64| {
            let table =
                tables.iter().find(|it| it.name == name && it.target != 0 && index < 0xffff)?;
            Some(r.quiet().within(Span::new(table.target + u64::from(index) * stride, stride)))
        };
        let word = |name, index| find(name, index, 2)?.u16("index").ok().map(u32::from);
        let read_entry = |r: &mut Reader<'_>| {
            let mut own = r.fields(
                "u8 mode cull_mode channel_count tex_gen_count stage_count dither has_alpha, unused 1, \
                 u16 colour second_colour",
            )?;
            for (name, len, after) in [
                ("channels_and_tex_gens", 0x2c, "u16 texture"),
                ("other_textures", 14, "u16 font"),
                ("konsts_and_orders", 0x48, "u16 black white"),
                ("stages_and_swaps", 0x4c, "u16 alpha_test blending, unused 2"),
            ] {
                r.bytes(name, len)?;
                own.append(r.fields(after)?);
            }
            Ok(own)
        };
        for index in 0..count {
            let entry = word("indices", index).and_then(|at| find("entries", at, 0xe8));
            let cause = || Error::malformed(base + 8, format!("material {index} has no entry"));
            let own = read_entry(&mut entry.ok_or_else(cause)?)?;
            let name = |all: &[String], table, key| {
                all.get(word(table, own.whole(key))? as usize).cloned()
            };
            let tint = |key| {
                let parts = find("tev_colours", own.whole(key), 8)?
                    .array("", 4, 2, |r| r.i16("part"))
                    .ok()?;
                Some([0, 1, 2, 3].map(|at| parts[at].clamp(0, 255) as u8))
            };
            let range = [tint("black").unwrap_or_default(), tint("white").unwrap_or(WHITE)];
            let texture = name(&self.textures, "textures", "texture").unwrap_or_default();
            let font = name(&self.fonts, "fonts", "font").unwrap_or_default();
            self.materials.push((Fill { texture, range, ..Fill::default() }, font));
        }
        for table in tables.iter().filter(|it| it.target != 0 && it.target != r.extent().end()) {
            let later = tables.iter().map(|it| it.target).filter(|&it| it > table.target);
            let own = &mut r
                .follow(*table)?
                .within(Span::between(table.target, later.min().unwrap_or(u64::MAX)));
            let count = |stride| own.extent().len / stride;
            match table.name {
                "entries" => {
                    own.list("entries", count(0xe8), 0xe8, move |r| read_entry(r).map(drop))?
                }
                "indices" | "textures" | "fonts" => {
                    own.rows(table.name, count(2), 2, "u16 index")?
                }
                "colours" | "konst_colours" => own.rows(table.name, count(4), 4, "rgba colour")?,
                "tev_colours" => own.rows(table.name, count(8), 8, "i16 red green blue alpha")?,
                name => own.remainder(name)?,
            }
        }
        Ok(())
    }
}

fn read_names(r: &mut Reader<'_>) -> Result<Vec<String>> {
    r.fields("u16 count, unused 2")?;
    let table = r.pointer_from(r.extent().start, "table")?;
    let r = &mut r.follow(table)?;
    let count = r.count("count", Reader::u16)?;
    let offsets = r.array_of("offsets", count, 2, |r| r.u16("offset"))?;
    let read =
        |at| read_reference(&mut r.within(Span::new(table.target + u64::from(at), 257)), "name");
    offsets.into_iter().map(read).collect()
}

fn frame(pane: &mut Pane, own: &Values, inside: Fill, corners: [Fill; 4]) {
    let inset = Some(["left", "top", "inside_width", "inside_height"].map(|it| own.number(it)));
    pane.fill = Some(Fill { inset, colours: corner_colours(own), ..inside });
    pane.frame = corners.into();
    for (shift, corner) in [6, 4, 2, 0].into_iter().zip(&mut pane.frame) {
        corner.mirror(own.whole("mirroring") >> shift);
    }
}

fn read_first_kind(tag: &str, r: &mut Reader<'_>) -> Result<Pane> {
    let mut own = r.fields("u8 field_count is_visible, unused 2")?;
    let spell = |bytes: &[u8]| crate::text::windows_1252(bytes).replace('\0', "");
    let name = spell(r.rendered("name", 4, spell)?);
    own.append(r.fields("i16 x y width height")?);
    let more = own.whole("field_count").saturating_sub(6);
    own.append(read_optional(r, more, "u16 turn, u8 anchor, u8 alpha, u8 inherits_alpha")?);
    align(r)?;
    let ([across, down], width, height) = (anchor(&own), own.number("width"), own.number("height"));
    let mut pane = Pane {
        name,
        is_visible: own.is_set("is_visible"),
        position: [own.number("x"), own.number("y")],
        rectangle: [0.0, 0.0, width, height],
        scale: [1.0; 2],
        turn: own.number("turn"),
        pivot: [across * width, down * height],
        alpha: own.find("alpha").map_or(255, |it| it[0] as u8),
        inherits_alpha: own.find("inherits_alpha").is_none_or(|it| it[0] != 0.0),
        ..Pane::default()
    };
    if tag == "PAN1" {
        return Ok(pane);
    }
    let count = u32::from(r.u8("own_field_count")?);
    match tag {
        "PIC1" => {
            let texture = read_reference(r, "texture")?;
            read_reference(r, "palette").and_then(|_| r.u8("binding"))?;
            let own = read_optional(
                r,
                count.saturating_sub(3),
                "u8 mirroring, u8 wrap, rgba black, rgba white, rgba top_left, rgba top_right, \
                 rgba bottom_left, rgba bottom_right",
            )?;
            let mut fill = Fill {
                texture,
                range: range(&own),
                colours: corner_colours(&own),
                ..Fill::default()
            };
            if own.whole("mirroring") & 4 != 0 {
                fill.coordinates = [2, 0, 3, 1].map(|corner| WHOLE[corner]);
            }
            fill.mirror(own.whole("mirroring"));
            pane.fill = Some(fill);
        }
        "TBX1" => {
            let font = read_reference(r, "font")?;
            let own = r.fields(
                "rgba top bottom, u8 alignment[down:0-1|across:2-3], i16 letter_spacing line_spacing, \
                 u16 glyph_width glyph_height length",
            )?;
            pane.lettering = Some(read_lettering(r, &own, font)?);
            read_optional(r, count.saturating_sub(10), "u8 is_connected, rgba black, rgba white")?;
        }
        _ => {
            let mut own = r.fields("u16 left top inside_width inside_height")?;
            let corners = CORNERS
                .map(|name| read_reference(r, name))
                .into_iter()
                .collect::<Result<Vec<_>>>()?;
            read_reference(r, "palette")?;
            own.append(r.fields("u8 mirroring, rgba top_left top_right bottom_left bottom_right")?);
            let texture = if count > 14 { read_reference(r, "inside")? } else { String::new() };
            let range =
                range(&read_optional(r, count.saturating_sub(15), "rgba black, rgba white")?);
            let corners = [0, 1, 2, 3].map(|at| Fill {
                texture: corners[at].clone(),
                range,
                ..Fill::default()
            });
            frame(&mut pane, &own, Fill { texture, ..Fill::default() }, corners);
        }
    }
    align(r).map(|()| pane)
}
