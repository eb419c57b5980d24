//! A BLO, drawn from its panes with the textures and fonts that lie near it.

use std::collections::BTreeMap;

use glam::{Affine2, Vec2, Vec4};
use hexcavate_core::gx::Texture;
use hexcavate_core::screen::{Fill, Lettering, Pane, Screen};
use hexcavate_core::{Result, Span};
use hexcavate_document::write::listed;
use hexcavate_document::{
    Bitmap, Context, Descend, Document, Gallery, Item, Name, Notice, Picture, Region, Section,
    Sort, View, Walk,
};
use hexcavate_vfs::File;

use crate::canvas::{Canvas, Paint, bounds, colour};
use crate::font::Face;
use crate::pictures::decode;

const LONGEST_SIDE: f32 = 2048.0;
/// Screens lie over the game, and most of their ink is white.
const BEHIND: Vec4 = Vec4::new(0.25, 0.29, 0.36, 1.0);

/// By their names in lower case.
#[derive(Default)]
struct Resources {
    textures: BTreeMap<String, (Bitmap, [bool; 2])>,
    fonts: BTreeMap<String, Face>,
}

fn textures_of(pane: &Pane) -> impl Iterator<Item = &String> {
    pane.fill.iter().chain(&pane.frame).map(|it| &it.texture).filter(|it| !it.is_empty())
}

pub(crate) async fn open(file: &File, cx: &Context) -> Result<Document> {
    let Screen { size, panes, fault, .. } = Screen::parse(&file.contents.read_all()?);
    let mut document = Document::despite(fault, file, &cx.purpose)?;
    document.count("panes", "Panes", panes.len());
    for pane in &panes {
        document
            .names
            .extend((!pane.name.is_empty()).then(|| Name::new(Sort::Piece, &pane.name, pane.span)));
    }
    if !cx.wants_view() {
        return Ok(document);
    }
    let items = panes.iter().map(|pane| {
        let said = pane.lettering.as_ref().map(|it| &it.text).or(textures_of(pane).next());
        let detail = format!(
            "{}{}",
            if pane.is_visible { "" } else { "hidden " },
            said.unwrap_or(&pane.kind)
        );
        let label = if pane.name.is_empty() { &pane.kind } else { &pane.name };
        Item {
            parent: pane.parent.map(|it| it as u32),
            span: Some(pane.span.into()),
            ..Item::new(label, detail)
        }
    });
    document.sections.push(Section::plain("Panes", items.collect()));
    let resources = gather(&panes, cx, &mut document.notices).await?;
    let (mut placed, screen) = (place(&panes), Vec2::from(size.map(f32::from)));
    let is_in_sight = |it: &Placed<'_>| {
        it.is_shown && it.bounds[0].cmplt(screen).all() && it.bounds[1].cmpgt(Vec2::ZERO).all()
    };
    let mut corners = [Vec2::ZERO, screen];
    if 2 * placed.iter().filter(|it| is_in_sight(it)).count() < placed.len() {
        let note =
            "Most of its panes wait out of sight until the game shows them, so all are drawn.";
        document.notices.push(Notice::note(note));
        corners = placed
            .iter()
            .fold(corners, |all, it| [all[0].min(it.bounds[0]), all[1].max(it.bounds[1])]);
        corners = corners.map(|it| it.clamp(-screen, 2.0 * screen).round());
    } else {
        placed.retain(is_in_sight);
    }
    let sides = (corners[1] - corners[0]).clamp(Vec2::ONE, Vec2::splat(LONGEST_SIDE));
    let mut canvas = Canvas::new(sides.as_uvec2().into(), BEHIND);
    let regions = placed.iter().map(|it| resources.draw(&mut canvas, corners[0], it)).collect();
    if canvas.is_full() {
        document
            .notices
            .push(Notice::warning("Some panes are not drawn, as too many lie over each other."));
    }
    let picture = Picture { regions, ..canvas.finish(Span::new(0, file.contents.size())) };
    document.count("width", "Width", size[0]);
    document.count("height", "Height", size[1]);
    Ok(Document { view: View::Pictures(Gallery::still(file.entry.name(), picture)), ..document })
}

/// Looks beneath the layout's folder, then beneath the one above, where `timg` lies.
async fn gather(panes: &[Pane], cx: &Context, notices: &mut Vec<Notice>) -> Result<Resources> {
    let fonts = panes
        .iter()
        .filter_map(|pane| Some(&pane.lettering.as_ref()?.font))
        .filter(|it| !it.is_empty());
    let names = panes.iter().flat_map(textures_of).chain(fonts);
    let mut wanted = std::collections::BTreeSet::from_iter(names.map(|it| it.to_lowercase()));
    let mut resources = Resources::default();
    for folder in cx.locate(&cx.path).await?.1.iter().take(2) {
        let mut walk = Walk::inside(&folder.entry, Descend::Folders);
        while !wanted.is_empty()
            && let Some(found) = walk.next().await
        {
            let Some((entry, name)) = found.ok().and_then(|it| {
                Some((it.entry.clone(), wanted.take(&it.entry.name().to_lowercase())?))
            }) else {
                continue;
            };
            let outcome = entry.open().await.and_then(|file| {
                file.parse(|bytes| {
                    if name.ends_with(".bfn") {
                        resources.fonts.insert(name, Face::new(bytes.to_vec()));
                    } else {
                        let texture = Texture::parse_bti(bytes)?;
                        resources.textures.insert(
                            name,
                            (decode(&texture, bytes)?.bitmap, texture.wrap.map(|it| it == 1)),
                        );
                    }
                    Ok(())
                })
            });
            notices.extend(outcome.err().map(|error| Notice::omission(&error)));
        }
    }
    if !wanted.is_empty() {
        let text =
            "These are not near the layout, so their pictures and words are drawn as plain blocks";
        notices.push(Notice::note(format!("{text}: {}.", listed(&wanted))));
    }
    Ok(resources)
}

/// A pane that draws something, on the screen.
struct Placed<'a> {
    pane: &'a Pane,
    moved: Affine2,
    bounds: [Vec2; 2],
    alpha: f32,
    is_shown: bool,
}

fn place(panes: &[Pane]) -> Vec<Placed<'_>> {
    let mut all = Vec::<Placed<'_>>::new();
    for pane in panes {
        let (above, pivot) = (pane.parent.map(|it| &all[it]), Vec2::from(pane.pivot));
        let origin = Vec2::from(pane.position) + pivot;
        let moved = above.map_or(Affine2::IDENTITY, |it| it.moved)
            * Affine2::from_scale_angle_translation(
                pane.scale.into(),
                -pane.turn.to_radians(),
                origin,
            )
            * Affine2::from_translation(-pivot);
        let alpha = above.filter(|_| pane.inherits_alpha).map_or(1.0, |it| it.alpha)
            * f32::from(pane.alpha)
            / 255.0;
        let is_shown = pane.is_visible && above.is_none_or(|it| it.is_shown);
        all.push(Placed { pane, moved, bounds: bounds(moved, pane.rectangle), alpha, is_shown });
    }
    all.retain(|it| {
        (it.pane.fill.is_some() || it.pane.lettering.is_some())
            && (it.bounds[0] + it.bounds[1]).is_finite()
    });
    all
}

impl Resources {
    /// `corner` is the point of the screen that the canvas begins at.
    fn draw(&self, canvas: &mut Canvas, corner: Vec2, placed: &Placed<'_>) -> Region {
        let &Placed { pane, moved, bounds: [least, most], alpha, .. } = placed;
        let [left, top, width, height] = pane.rectangle;
        let own = Affine2::from_translation(-corner)
            * moved
            * Affine2::from_translation(Vec2::new(left, top));
        if let Some(fill) = &pane.fill {
            canvas.draw(
                own,
                fill.inset.unwrap_or([0.0, 0.0, width, height]),
                &self.paint(fill, alpha),
            );
        }
        self.draw_frame(canvas, own, pane, alpha);
        if let Some(lettering) = &pane.lettering {
            self.draw_text(canvas, own, Vec2::new(width, height), lettering, alpha);
        }
        let rectangle =
            [least.x - corner.x, least.y - corner.y, most.x - least.x, most.y - least.y];
        Region { label: format!("{} {}", pane.kind, pane.name), rectangle, span: pane.span.into() }
    }

    fn paint(&self, fill: &Fill, alpha: f32) -> Paint<'_> {
        let found = self.textures.get(&fill.texture.to_lowercase());
        let alpha = if found.is_none() && !fill.texture.is_empty() { alpha / 4.0 } else { alpha };
        let size = found.map_or(Vec2::ZERO, |it| Vec2::new(it.0.width as f32, it.0.height as f32));
        Paint {
            texture: found.map(|it| &it.0),
            coordinates: fill.coordinates.map(|it| Vec2::from(it) * size),
            repeats: found.map_or([false; 2], |it| it.1),
            range: fill.range.map(colour),
            colours: fill.colours.map(|it| colour(it) * Vec4::ONE.with_w(alpha)),
        }
    }

    /// Each corner is at its own size, and its inner edges are drawn out to the middle of the sides.
    fn draw_frame(&self, canvas: &mut Canvas, moved: Affine2, pane: &Pane, alpha: f32) {
        let whole = Vec2::new(pane.rectangle[2], pane.rectangle[3]);
        for (corner, fill) in pane.frame.iter().enumerate() {
            let paint = self.paint(fill, alpha);
            let Some(texture) = paint.texture else { continue };
            let size = Vec2::new(texture.width as f32, texture.height as f32);
            // From the corner inwards, whichever it is.
            let side = Vec2::new((corner & 1) as f32, (corner >> 1) as f32);
            let inward =
                moved * Affine2::from_scale_angle_translation(1.0 - 2.0 * side, 0.0, side * whole);
            let rest = (whole / 2.0 - size).max(Vec2::ZERO);
            for (rectangle, inner) in [
                ([0.0, 0.0, size.x, size.y], 0),
                ([size.x, 0.0, rest.x, size.y], 1),
                ([0.0, size.y, size.x, rest.y], 2),
            ] {
                let coordinates = [0, 1, 2, 3].map(|at| paint.coordinates[(at | inner) ^ corner]);
                canvas.draw(
                    inward,
                    rectangle,
                    &Paint { coordinates, repeats: [false; 2], ..paint },
                );
            }
        }
    }

    fn draw_text(
        &self,
        canvas: &mut Canvas,
        moved: Affine2,
        room: Vec2,
        text: &Lettering,
        alpha: f32,
    ) {
        let ([gap, step], size) = (text.spacing, Vec2::from(text.size));
        let colours @ [top, foot] = text.colours.map(|it| colour(it) * Vec4::ONE.with_w(alpha));
        let face = self.fonts.get(&text.font.to_lowercase());
        let scale =
            face.map_or(size, |it| size / Vec2::new(it.font.width.into(), it.font.height.into()));
        let height = size.y + step * (text.text.lines().count().max(1) - 1) as f32;
        for (number, line) in text.text.lines().enumerate() {
            let own =
                face.map_or(0.6 * line.chars().count() as f32, |it| it.width(line, gap / scale.x));
            let corner = (room - Vec2::new(own * scale.x, height)) * Vec2::from(text.alignment)
                + Vec2::Y * step * number as f32;
            let moved = moved * Affine2::from_scale_angle_translation(scale, 0.0, corner);
            match face {
                Some(face) => face.draw(canvas, moved, line, gap / scale.x, colours),
                None => {
                    let block = Paint::flat([top, top, foot, foot].map(|it| it.with_w(it.w * 0.6)));
                    for (place, _) in line.chars().enumerate().filter(|it| !it.1.is_whitespace()) {
                        canvas.draw(moved, [0.6 * place as f32, 0.25, 0.5, 0.55], &block);
                    }
                }
            }
        }
    }
}
