//! Two files' materials, textures and pictures.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use hexcavate_core::gx::TexelFormat;
use hexcavate_core::{Result, Span};
use hexcavate_document::Gallery;
use hexcavate_document::outline::counted;
use hexcavate_document::write::listed;
use hexcavate_scene::{Frame, Material, Model, Shading, Texture};
use serde_json::Value;

use super::Found;
use super::pairing::{by_name, digest};
use crate::fields::real;

/// A material or a sequence with more differences than this has them in one line.
const MOST_LISTED: usize = 6;

type Settings = BTreeMap<String, Value>;

/// A list of numbers is one value.
fn flatten(way: String, value: Value, into: &mut Settings) {
    match value {
        Value::Object(pairs) => pairs
            .into_iter()
            .for_each(|(key, it)| flatten(hexcavate_vfs::join(&way, &key), it, into)),
        Value::Array(items) if items.is_empty() || !items.iter().all(Value::is_number) => {
            items
                .into_iter()
                .enumerate()
                .for_each(|(at, it)| flatten(format!("{way}[{at}]"), it, into));
        }
        Value::Null => {}
        plain => _ = into.insert(way, shortened(plain)),
    }
}

fn shortened(value: Value) -> Value {
    match value {
        Value::Array(items) => items.into_iter().map(shortened).collect(),
        Value::Number(number) if number.is_f64() => real(number.as_f64().unwrap_or(0.0)),
        plain => plain,
    }
}

fn settings(model: &Model, material: &Material) -> Settings {
    let mut all = Settings::new();
    let Shading::Gx(state) = &material.shading else { return all };
    let Ok(Value::Object(mut own)) = serde_json::to_value(state) else { return all };
    let mut program = own.remove("program").unwrap_or_default();
    for (at, stage) in state.program.stages.iter().enumerate() {
        let Value::Object(own) = &mut program["stages"][at] else { continue };
        // Its equations name the constants that it reads.
        own.retain(|key, _| !key.starts_with("konst"));
        own.extend(
            ["colour", "alpha"]
                .map(String::from)
                .into_iter()
                .zip(stage.equations().map(Value::from)),
        );
    }
    let name = |it: Option<u16>| Some(model.textures.get(usize::from(it?))?.name.as_str());
    own.insert("maps".into(), state.maps.map(name).into_iter().collect());
    own.insert("translucent".into(), material.translucent.into());
    [own.into(), program].into_iter().for_each(|it| flatten(String::new(), it, &mut all));
    all
}

fn compare_settings(
    way: &str,
    sides: [&Settings; 2],
    spans: impl Fn(&str) -> [Option<Span>; 2],
    found: &mut Found,
) {
    let keys = BTreeSet::from_iter(
        sides.iter().flat_map(|it| it.keys()).filter(|&it| sides[0].get(it) != sides[1].get(it)),
    );
    if keys.len() > MOST_LISTED {
        let heads = BTreeSet::from_iter(keys.iter().filter_map(|it| it.split(['/', '[']).next()));
        return found.changed(
            way,
            [
                counted(sides[0].len(), "setting"),
                format!("{} differ: {}", keys.len(), listed(heads)),
            ],
            spans(""),
        );
    }
    for key in keys {
        found.add(
            &format!("{way}/{key}"),
            [0, 1].map(|side| sides[side].get(key).map(|it| (it.clone(), spans(key)[side]))),
        );
    }
}

/// The bytes of a setting, by its place in [`Material::spans`].
fn span_of(material: &Material, key: &str) -> Option<Span> {
    let stages =
        if let Shading::Gx(state) = &material.shading { state.program.stages.len() } else { 0 };
    let stage = key
        .strip_prefix("stages[")
        .and_then(|it| it.split_once(']'))
        .filter(|it| matches!(it.1, "/colour" | "/alpha"));
    let other =
        ["channels[0][0]", "alpha_test", "fog", "blend"].iter().position(|it| key.starts_with(it));
    let place = stage.and_then(|it| it.0.parse().ok()).or(other.map(|it| stages + it));
    place.and_then(|it| material.spans.get(it + 1)).or(material.spans.first()).map(|&it| it.into())
}

pub(super) fn compare(models: [&Model; 2], found: &mut Found) {
    // Any other kind is only a name that faces have.
    let materials = models.map(|model| {
        let own = model.materials.iter().filter(|it| matches!(it.shading, Shading::Gx(_)));
        Vec::from_iter(own.map(|it| (it.name.clone(), (it, settings(model, it)))))
    });
    for (name, pair) in by_name(materials, |it| Some(digest(serde_json::to_string(&it.1).ok()))) {
        let (way, spans) = (format!("material {name}"), |key: &str| {
            pair.each_ref().map(|it| span_of(it.as_ref()?.0, key))
        });
        match &pair {
            [Some(before), Some(after)] => {
                compare_settings(&way, [&before.1, &after.1], spans, found)
            }
            _ => found.add(
                &way,
                [0, 1].map(|side| {
                    pair[side].as_ref().map(|_| ("a material".into(), spans("")[side]))
                }),
            ),
        }
    }
    let textures = models.map(stored_textures);
    for (name, pair) in by_name(textures, |it| Some(digest(&it.frame.rgba))) {
        let (way, first) = (format!("texture {name}").trim_end().to_owned(), found.0.len());
        let headers =
            pair.each_ref().map(|it| it.as_ref()?.texture.spans.first().map(|&it| it.into()));
        if let [Some(before), Some(after)] = &pair {
            let span = |side: usize, place| [before, after][side].span_of(place);
            compare_texels(
                &way,
                [before.frame, after.frame].map(|it| ([it.width, it.height], &it.rgba[..])),
                span,
                found,
            );
            if found.0.len() == first && before.frame.mips != after.frame.mips {
                let [before, after] =
                    [before, after].map(|it| counted(it.frame.levels().count(), "level"));
                found.changed(
                    &format!("{way}/mipmaps"),
                    [before, after + ", which differ"],
                    headers,
                );
            }
            compare_settings(&way, [&before.samplers(), &after.samplers()], |_| headers, found);
        } else {
            found.add(
                &way,
                [0, 1].map(|side| {
                    pair[side].as_ref().map(|it| {
                        (dimensions([it.frame.width, it.frame.height]).into(), headers[side])
                    })
                }),
            );
        }
        found.0[first..].iter_mut().for_each(|it| it.detail.picture = Some((name.clone(), 0)));
    }
}

/// An image, and every header of one name that leads to it.
pub(super) struct Stored<'a> {
    texture: &'a Texture,
    pub(super) frame: &'a Frame,
    others: Vec<&'a Texture>,
}

pub(super) fn stored_textures(model: &Model) -> Vec<(String, Stored<'_>)> {
    let stand_ins = BTreeSet::from_iter(model.textures.iter().filter_map(|it| it.stand_in));
    let (mut all, mut places) = (Vec::<(String, Stored<'_>)>::new(), HashMap::new());
    for (_, texture) in (0..)
        .zip(&model.textures)
        .filter(|(at, it)| it.origin.is_empty() && !stand_ins.contains(at))
    {
        let frame = &model.frames_of(texture)[0];
        let place = *places.entry((&texture.name, digest(&frame.rgba))).or_insert(all.len());
        match all.get_mut(place) {
            Some(known) => known.1.others.push(texture),
            None => all.push((texture.name.clone(), Stored { texture, frame, others: Vec::new() })),
        }
    }
    all
}

impl Stored<'_> {
    fn span_of(&self, place: [u32; 2]) -> Option<Span> {
        let own = TexelFormat::named(&self.texture.format)?
            .span_of(place.map(u64::from), self.frame.width.into());
        Some(Span::new(u64::from(self.texture.spans.get(1)?.start) + own.start, own.len))
    }

    fn samplers(&self) -> Settings {
        let all = self
            .others
            .iter()
            .chain([&self.texture])
            .map(|it| serde_json::to_value(it.sampler).unwrap_or_default());
        let (distinct, mut settings) =
            (BTreeMap::from_iter(all.map(|it| (it.to_string(), it))), Settings::new());
        for (at, sampler) in distinct.into_values().enumerate() {
            flatten(
                if at == 0 { "sampler".into() } else { format!("sampler[{at}]") },
                sampler,
                &mut settings,
            );
        }
        settings
    }
}

fn dimensions([width, height]: [u32; 2]) -> String {
    format!("{width}×{height}")
}

fn compare_texels(
    way: &str,
    sides: [([u32; 2], &[u8]); 2],
    span: impl Fn(usize, [u32; 2]) -> Option<Span>,
    found: &mut Found,
) {
    let way = |last: &str| hexcavate_vfs::join(way, last);
    if sides[0].0 != sides[1].0 {
        return found.changed(
            &way("size"),
            sides.map(|it| dimensions(it.0)),
            [0, 1].map(|side| span(side, [0; 2])),
        );
    }
    let (texels, width) = (sides.map(|it| it.1.as_chunks::<4>().0), sides[0].0[0]);
    let mut unequal = (0_u32..).zip(texels[0].iter().zip(texels[1])).filter(|(_, (a, b))| a != b);
    let Some((first, (&before, &after))) = unequal.next() else { return };
    let [x, y] = [first % width, first / width];
    let spans = [0, 1].map(|side| span(side, [x, y]));
    match unequal.count() {
        0 => found.changed(&way(&format!("texel {x},{y}")), [before, after].map(Vec::from), spans),
        more => found.changed(
            &way("texels"),
            [dimensions(sides[0].0), format!("{} of {} differ", more + 1, texels[0].len())],
            spans,
        ),
    }
}

pub(super) fn compare_galleries(galleries: [&Gallery; 2], found: &mut Found) -> Result<()> {
    // A lone picture has its file's name.
    let named = galleries.map(|all| {
        let name = |it: &hexcavate_document::Sequence| {
            if all.is_still { String::new() } else { it.name.clone() }
        };
        Vec::from_iter(all.sequences.iter().enumerate().map(|(at, it)| (name(it), (all, at))))
    });
    let digest_of = |&(all, at): &(&Gallery, usize)| {
        Some(digest(Vec::from_iter((all.decode)(at).ok()?.into_iter().map(|it| it.bitmap.rgba))))
    };
    for (name, pair) in by_name(named, digest_of) {
        let way = if name.is_empty() { String::new() } else { format!("sequence {name}") };
        let sides = pair.map(|it| {
            it.map(|(all, at)| {
                (counted(all.sequences[at].frames, "frame"), Some(all.sequences[at].span.into()))
            })
        });
        let (mut own, mut unequal) = (Found::default(), Vec::new());
        if let [Some(before), Some(after)] = pair.map(|it| it.map(|(all, at)| (all.decode)(at))) {
            let (before, after) = (before?, after?);
            for (at, pair) in before.iter().zip(&after).map(<[_; 2]>::from).enumerate() {
                let way = if after.len() > 1 { format!("{way}/frame {at}") } else { way.clone() };
                let (spans, first) = (pair.map(|it| Some(it.span.into())), own.0.len());
                compare_texels(
                    &way,
                    pair.map(|it| ([it.bitmap.width, it.bitmap.height], &it.bitmap.rgba[..])),
                    |side, _| spans[side],
                    &mut own,
                );
                let settings = pair.map(|it| {
                    Settings::from([
                        ("anchor".into(), Vec::from(it.anchor).into()),
                        ("seconds".into(), real(f64::from(it.seconds as f32))),
                    ])
                });
                compare_settings(&way, settings.each_ref(), |_| spans, &mut own);
                own.0[first..]
                    .iter_mut()
                    .for_each(|it| it.detail.picture = Some((name.clone(), at)));
                unequal.extend((own.0.len() > first).then_some(at));
            }
            if before.len() == after.len() && own.0.len() <= MOST_LISTED {
                found.0.append(&mut own.0);
                continue;
            }
        }
        let mut sides = sides;
        if let (Some(after), 1..) = (&mut sides[1], unequal.len()) {
            after.0 += &format!(", {} differ", unequal.len());
        }
        found.add(&way, sides.map(|it| it.map(|(words, span)| (words.into(), span))));
        found.0.last_mut().into_iter().for_each(|it| {
            it.detail.picture = Some((name.clone(), unequal.first().copied().unwrap_or(0)))
        });
    }
    Ok(())
}
