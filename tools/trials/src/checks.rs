//! Each takes a folder's files and the path of the damaged one, and does what a user might.

use std::collections::BTreeSet;

use hexcavate_core::ta::Map;
use hexcavate_core::{Dissection, Field, Format, Span};
use hexcavate_document::{Purpose, View as Content};
use hexcavate_engine::{Explorer, check};
use hexcavate_protocol::Session;
use hexcavate_protocol::messages::{Cursor, Pattern, Reply, Request, View};
use hexcavate_render::{Error as RenderError, Snapshot, snapshot_on};
use hexcavate_scene::{ByteRange, Options, Scene};
use hexcavate_viewer::{Command, Event, Viewer};
use pollster::block_on;

use crate::{Files, mount as mounted, seeds};

/// The page looks at only so much of anything, and a fuzzer must keep moving.
const FIELDS_SEEN: usize = 300;
const MEMBERS_SEEN: usize = 12;
const TRIANGLES_SEEN: u64 = 200_000;
/// Each is 256 pixels of ground.
const CELLS_SEEN: usize = 64;

fn assert_nested(dissection: &Dissection, fields: &[Field], parent: Span, budget: &mut usize) {
    for field in fields {
        let is_inside = field.span.start >= parent.start && field.span.end() <= parent.end();
        assert!(is_inside, "{field:?} is not in {parent:?}");
        let Some(left) = budget.checked_sub(1) else { return };
        *budget = left;
        let count = dissection.child_count(field);
        // Only a list is ever long, and its items are alike.
        let ends = if count > 40 { [0..3, count - 1..count] } else { [0..count, 0..0] };
        for range in ends {
            assert_nested(dissection, &dissection.children(field, range), field.span, budget);
        }
    }
}

pub(crate) fn parser(mut files: Files, path: &str) {
    // A cue sheet needs its image, and two files keep a lone disc from becoming the root.
    files.retain(|(name, _)| name == path || (path.ends_with(".cue") && name.ends_with(".bin")));
    let Ok(explorer) =
        mounted(files.into_iter().map(|it| (format!("in/{}", it.0), it.1)).collect())
    else {
        return;
    };
    let path = &format!("in/{path}");
    let Ok(file) = block_on(explorer.open(path)) else { return };
    for layer in file.layers() {
        let dissection = layer.dissect();
        let whole = Span::new(0, layer.bytes.size());
        assert_nested(&dissection, dissection.fields(), whole, &mut { FIELDS_SEEN });
        let middle = Span::new(whole.len / 2, 64);
        dissection.locate(middle);
        dissection.visit(middle, &mut |_| ());
    }
    if let Ok(archive) = file.format.open_archive(file.contents.clone()) {
        for member in archive.members.iter().filter(|it| !it.is_folder()).take(MEMBERS_SEEN) {
            let Ok(contents) = archive.contents(member) else { continue };
            let Ok(bytes) = contents.read(Span::new(0, 1 << 17)) else { continue };
            let half = bytes.len() / 2;
            let again = contents.read(Span::new(half as u64, (bytes.len() - half) as u64));
            assert!(again.is_ok_and(|it| *it == bytes[half..]), "a second read differs");
        }
    }
    let map = file.parse(if file.format == Format::Sct { Map::parse_sct } else { Map::parse_tnt });
    if map.is_ok_and(|map| map.heights.len() > CELLS_SEEN) {
        return;
    }
    match block_on(
        explorer.load_file(&file, &explorer.context(path, &Options::new(), Purpose::Page)),
    )
    .map(|asset| asset.view)
    {
        Ok(Content::Pictures(gallery)) => {
            let sequences = 0..gallery.sequences.len().min(MEMBERS_SEEN);
            for picture in sequences.flat_map(|it| (gallery.decode)(it).unwrap_or_default()) {
                let it = picture.bitmap;
                assert_eq!(it.rgba.len(), 4 * it.width as usize * it.height as usize);
            }
        }

        Ok(_) => {}
        Err(error) => assert!(error.file().is_some(), "no file is named in: {error}"),
    }
}

pub(crate) fn mount(files: Files, _: &str) {
    let Ok(explorer) = mounted(files) else { return };
    let Ok(root) = block_on(explorer.find("")) else { return };
    let mut left = 3 * MEMBERS_SEEN;
    let _ = block_on(check(&explorer, &root, |_| {
        left = left.saturating_sub(1);
        left > 0
    }));
    let session = Session::new(explorer);
    let grep =
        Request::Grep { pattern: Pattern::Text("a".into()), fold: true, from: Cursor::default() };
    let query = Request::Query { text: "a".into(), sorts: Vec::new() };
    for request in [Request::Identify, Request::Index, Request::Index, query, grep] {
        let _ = block_on(session.answer(request));
    }
}

/// Opens a path as the page does, and gives it to a viewer.
fn view(files: Files, path: &str, options: &Options) -> Option<Viewer> {
    let session = Session::new(mounted(files).ok()?);
    let ask = |request| block_on(session.answer(request)).ok();
    let Reply::Open(document) = ask(Request::Open { path: path.into(), options: options.clone() })?
    else {
        return None;
    };
    let View::Model { scene, parts } = &document.view else { return None };
    let crossed = |bytes: &[u8]| {
        Scene::from_bytes(bytes, &hexcavate_engine::ANIMATORS).expect("a scene of our own making")
    };
    let scene = Some(crossed(scene)).filter(|it| it.triangle_count() <= TRIANGLES_SEEN)?;
    let mut viewer = Viewer::default();
    viewer.apply(Command::Resize { width: 64., height: 64., scale: 1. });
    viewer.show(scene, options, options.get("cam").map(String::as_str));
    for index in 0..parts.len().min(MEMBERS_SEEN) {
        let request = Request::Part { path: path.into(), options: options.clone(), index };
        if let Some(Reply::Part(part)) = ask(request) {
            viewer.append(crossed(&part.scene));
        }
    }
    for section in document.sections.iter().filter(|section| section.has_details) {
        let (path, options, section) = (path.into(), options.clone(), section.title.clone());
        ask(Request::Details { path, options, section, item: 0 });
    }
    viewer.prepare_picking();
    for command in [
        Command::Select { span: Some(ByteRange { start: 0, len: 4096 }) },
        Command::FrameSelection,
        Command::Orbit { dx: 5., dy: 5. },
        Command::SelectAt { x: 32., y: 32. },
        Command::GetActivity,
    ] {
        viewer.set_time(0.4);
        viewer.apply(command);
    }
    viewer.labels();
    Some(viewer)
}

pub(crate) fn scene(files: Files, path: &str) {
    let shown = seeds::model_that_uses(path);
    let options = Options::from([("anim".into(), seeds::ANIMATIONS.into())]);
    view(files, shown, &options);
}

/// The files as they are opened, and the path of what the damaged one is part of.
fn whole_of(files: Files, path: &str) -> Option<(Explorer, &str)> {
    match seeds::is_of_stage(path) {
        true => Some((mounted(seeds::on_disc(files)).ok()?, seeds::STAGE)),
        false => Some((mounted(files).ok()?, seeds::model_that_uses(path))),
    }
}

pub(crate) fn export(files: Files, path: &str) {
    let Some((explorer, whole)) = whole_of(files, path) else { return };
    for path in BTreeSet::from([whole, path]) {
        let exported = block_on(explorer.export_all(path, &Options::new()));
        for (name, bytes) in exported.map(|(files, _)| files).unwrap_or_default() {
            assert!(name.split('/').all(|part| !matches!(part, "" | "." | "..")), "{name}");
            let stated = bytes.get(8..12).filter(|_| name.ends_with(".glb"));
            assert!(stated.is_none_or(|it| it == (bytes.len() as u32).to_le_bytes()), "{name}");
        }
    }
}

/// On wgpu's back end that checks every call and shader, and then draws nothing.
pub(crate) fn draw(files: Files, path: &str) {
    let Some((explorer, whole)) = whole_of(files, path) else { return };
    let options = [("anim", seeds::ANIMATIONS), ("frame", "3")];
    let options = Options::from(options.map(|(key, value)| (key.into(), value.into())));
    let loaded = block_on(explorer.load(whole, &options)).map(|asset| asset.view);
    let Ok(Content::Scene(scene)) = loaded else { return };
    if scene.triangle_count() > TRIANGLES_SEEN {
        return;
    }
    let mut back_end = wgpu::InstanceDescriptor::new_without_display_handle();
    (back_end.backends, back_end.backend_options.noop.enable) = (wgpu::Backends::NOOP, true);
    let request = Snapshot { size: [16; 2], options, ..Snapshot::default() };
    if let Err(error @ (RenderError::Device(_) | RenderError::NoAdapter(_))) =
        snapshot_on(back_end, *scene, &request)
    {
        panic!("{error}");
    }
}

pub(crate) fn stage(files: Files, _: &str) {
    view(seeds::on_disc(files), seeds::STAGE, &Options::new());
}

/// Opens the level of the game that the damaged file belongs to.
pub(crate) fn level(mut files: Files, path: &str) {
    let levels = [
        "ww/files/res/Stage/Yard",
        "mkdd/files/Course/Luigi.arc",
        "sms/files/data/scene/dolpic0.szs",
        "galaxy/DATA/files/StageData/YardGalaxy",
    ];
    let level = levels.into_iter().find(|it| path.starts_with(&it[..2])).unwrap_or_default();
    files.retain(|it| it.0.starts_with(&level[..2]));
    let options = ["collision", "routes", "volumes"].map(|key| (key.into(), "1".into()));
    view(hexcavate_samples::levels::packed(files), level, &options.into());
}

pub(crate) fn machine(mut files: Files, path: &str) {
    let script = files.iter().position(|(name, _)| name == path).unwrap_or(0);
    files[script].0 = "scripts/model.cob".into();
    let calls = "1:StartMoving,2:AimPrimary:8192:2048,3:FirePrimary,4:Activate,9:Killed:50,9:@29:1";
    let options =
        [("calls", calls), ("frame", "30")].map(|(key, value)| (key.into(), value.into()));
    view(files, "objects3d/model.3do", &options.into());
}

/// The damaged file holds a link's path and keys, already unescaped.
pub(crate) fn link(files: Files, path: &str) {
    let text = files.iter().find(|(name, _)| name == path).map(|it| String::from_utf8_lossy(&it.1));
    let text = text.unwrap_or_default().into_owned();
    let (path, query) = text.split_once('?').unwrap_or((&text, ""));
    let pairs = query.split('&').filter_map(|pair| pair.split_once('='));
    let options: Options = pairs.map(|(key, value)| (key.into(), value.into())).collect();
    let Some(mut viewer) = view(seeds::on_disc(files), path, &options) else { return };
    if let Some(Event::Camera { camera }) = viewer.apply(Command::GetCamera) {
        let is_number = |it: &str| it.parse::<f32>().is_ok_and(f32::is_finite);
        assert!(camera.split(',').all(is_number), "the next link would have cam={camera}");
    }
}
