//! Internal to Hexcavate: particle emitters. Each is run once as it is loaded, into a loop of frames
//! that any number of instances then play.

mod look;
mod model;
mod motion;

use hexcavate_core::particles::{Emitter, Particles};
use hexcavate_core::{Format, Result};
use hexcavate_document::outline::thumbnail;
use hexcavate_document::{
    Album, Context, Document, Family, FileNames, Item, Kind, Name, Notice, Purpose, Section, Sort,
    Support, View,
};
use hexcavate_scene::{
    Choice, Clip, DrawList, Driver, Key, Model, Origin, Scene, Takes, keys::FRAME,
};
use hexcavate_vfs::{File, file_name};

use model::run;

pub const NAME: &str = "particles";

hexcavate_scene::keys! {
    EMITTER = Key::new("emitter", Takes::UpTo(u16::MAX as u32))
        .labelled("Emitter", "Which of the file's emitters runs")
        .reloading();
}

pub const FAMILY: Family = Family {
    keys: KEYS,
    animators: &[Driver::unpack::<model::Playback>],
    ..Family::new(
        NAME,
        &[Support::new(&[Format::Jpc, Format::Jpa], Kind::Model, &open).self_contained()],
    )
};

/// The emitters that have these ids, for a level. A JPA's is 0.
#[inline(never)]
pub fn running(bytes: &[u8], path: &str, ids: &[u16]) -> Result<Vec<(Model, Clip)>> {
    let mut particles = Particles::parse(bytes);
    particles.fault.take().map_or(Ok(()), Err)?;
    let emitters = &particles.emitters;
    let wanted = ids.iter().filter_map(|&id| emitters.iter().find(|it| it.id == id));
    let load = |emitter: &Emitter| {
        let (mut model, clip, _) = run(&particles, emitter, (bytes, path))?;
        model.origin = Origin::new(format!("Particles · {}", file_name(path)), path, emitter.span);
        model.list = DrawList::Weather;
        Ok((model, clip))
    };
    wanted.map(load).collect()
}

fn label(emitter: &Emitter) -> String {
    format!("{:#06x}", emitter.id)
}

async fn open(file: &File, cx: &Context) -> Result<Document> {
    let bytes = file.contents.read_all()?.into_owned();
    let mut particles = Particles::parse(&bytes);
    let mut document = Document::despite(particles.fault.take(), file, &cx.purpose)?;
    let Particles { emitters, textures, .. } = &particles;
    document.count("emitters", "Emitters", emitters.len());
    document.count("textures", "Textures", textures.len());
    document.names.extend(textures.iter().map(|it| Name::new(Sort::Texture, &it.name, it.header)));
    let index = EMITTER.whole(&cx.options) as usize;
    let Some(emitter) = emitters.get(index).filter(|_| cx.wants_view()) else {
        let text = format!("There is no emitter {index}, of {}.", emitters.len());
        document.notices.extend(cx.wants_view().then(|| Notice::warning(text)));
        return Ok(document);
    };
    if emitters.len() > 1 {
        document
            .controls
            .push(EMITTER.control_of(
                emitters.iter().enumerate().map(|(at, it)| Choice::new(at, label(it))),
            ));
    }
    document.reads(&[FRAME]);
    let (model, clip, notes) = run(&particles, emitter, (&bytes, ""))?;
    document.notices.extend(notes.into_iter().map(Notice::note));
    let items = model.textures.iter().enumerate().map(|(at, texture)| {
        let frame = &model.frames_of(texture)[0];
        Item {
            span: Some(texture.span.into()),
            thumbnail: Some(thumbnail(frame)),
            png_keys: Some(
                [("texture".into(), at.to_string()), (EMITTER.name.into(), index.to_string())]
                    .into(),
            ),
            ..Item::new(
                &texture.name,
                format!("{}×{} {}", frame.width, frame.height, texture.format),
            )
        }
    });
    document.sections.push(Section::plain("Textures", items.collect()));
    let all = emitters
        .iter()
        .map(|it| Item { span: Some(it.span.into()), ..Item::new(label(it), look::summary(it)) });
    document.sections.push(Section::plain("Emitters", all.collect()));
    if cx.purpose == Purpose::Export {
        document.export_files = Some(Box::new(move |stem| {
            let (mut album, mut names) = (Album::default(), FileNames::default());
            for texture in &particles.textures {
                let rgba = texture
                    .decode(&bytes, 0)?
                    .to_rgba(&hexcavate_core::Palette::new([[0; 3]; 256]));
                album.add(
                    format!("{stem}.textures/{}", names.take(&texture.name)),
                    [texture.width, texture.height],
                    &rgba,
                )?;
            }
            Ok(album.files)
        }));
    }
    let scene = Scene {
        clips: vec![clip],
        metres_per_unit: hexcavate_j3d::METRES_PER_UNIT,
        glows: true,
        ..Scene::of(model)
    };
    Ok(Document { view: View::Scene(scene.into()), ..document })
}
