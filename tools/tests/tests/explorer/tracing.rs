//! Traced pixels, against the GPU's.

use std::path::PathBuf;

use hexcavate_core::Format;
use hexcavate_document::{Descend, Walk};
use hexcavate_engine::Explorer;
use hexcavate_render::trace::Outcome;
use hexcavate_render::{Snapshot, snapshot, trace_pixels};
use hexcavate_samples::{corpus, games};
use hexcavate_scene::Scene;
use hexcavate_vfs::disk;
use pollster::block_on;

use crate::round_trips::options;

/// Of up to `wanted` pixels that something covers: how many end within 2, and how many were tried.
fn agreement(scene: Scene, query: &str, wanted: usize) -> [usize; 2] {
    let request = Snapshot {
        size: [160, 120],
        samples: Some(1),
        options: options(query),
        ..Snapshot::default()
    };
    let picture = snapshot(scene.clone(), &request).unwrap();
    let colour = |[x, y]: [u32; 2]| &picture[4 * (160 * y + x) as usize..][..3];
    let mut pixels = Vec::from_iter(
        (0..160 * 120)
            .map(|it| [it % 160, it / 160])
            .filter(|&it| colour(it) != [0x17, 0x1a, 0x20]),
    );
    fastrand::Rng::with_seed(1).shuffle(&mut pixels);
    pixels.truncate(wanted);
    let traces = trace_pixels(scene, &request, &pixels).unwrap();
    let agrees = |(pixel, trace): &(&[u32; 2], &hexcavate_render::trace::Trace)| {
        colour(**pixel).iter().zip(trace.color).all(|(a, b)| a.abs_diff(b) <= 2)
    };
    [pixels.iter().zip(&traces).filter(agrees).count(), pixels.len()]
}

fn check(folder: Option<PathBuf>, every: usize) {
    let Some(folder) = folder else { return };
    let explorer = block_on(Explorer::mount(vec![disk::mount(&folder).unwrap()])).unwrap();
    let mut walk = Walk::inside(explorer.tree.root(), Descend::Archives);
    let paths = std::iter::from_fn(|| block_on(walk.next())).flatten().map(|it| it.path);
    let (mut sum, mut models) = ([0; 2], 0);
    for path in paths
        .filter(|it| matches!(Format::from_name(it), Format::ThreeDo | Format::Bmd | Format::Bdl))
        .step_by(every)
    {
        let Some(scene) =
            block_on(explorer.load(&path, &options(""))).ok().and_then(|it| it.scene())
        else {
            continue;
        };
        let [right, tried] = agreement(scene, "", 50);
        if 10 * right < 9 * tried {
            eprintln!("{path}: {right} of {tried}");
        }
        (sum, models) = ([sum[0] + right, sum[1] + tried], models + 1);
    }
    eprintln!("{}: {models} models, {} of {} pixels", folder.display(), sum[0], sum[1]);
    assert!(sum[1] > 0 && 100 * sum[0] >= 98 * sum[1]);
}

#[test]
fn the_corpus_is_traced_as_it_is_drawn() {
    check(corpus("j3d"), 2);
    check(corpus("ta/game"), 8);
}

#[test]
fn real_models_are_traced_as_they_are_drawn() {
    for game in [
        "total-annihilation",
        "wind-waker-mods",
        "double-dash",
        "galaxy",
        "sunshine",
        "twilight-princess",
        "wind-waker",
    ] {
        check(games(game), 8);
    }
}

#[test]
fn a_level_is_traced_through_its_fog_and_its_water() {
    let folder = std::env::temp_dir().join(format!("hexcavate-trace-{}", std::process::id()));
    hexcavate_samples::write_site(&folder).unwrap();
    let (source, path) =
        hexcavate_engine::locate(&folder.join("sample-disc/sample.gcz/files/res/Stage/F_HX100"))
            .unwrap();
    let explorer = block_on(Explorer::mount(vec![source])).unwrap();
    let scene = block_on(explorer.load(&path, &options("bloom=0"))).unwrap().scene().unwrap();
    std::fs::remove_dir_all(folder).ok();
    let [right, tried] = agreement(scene, "bloom=0", 100);
    assert!(right >= 95 && tried == 100, "{right}");
}

#[test]
fn each_step_leads_to_its_bytes() {
    let bytes = hexcavate_samples::j3d::small_model().to_bytes();
    let explorer = crate::mount(vec![("m.bmd", bytes.clone())]);
    let scene = block_on(explorer.load("m.bmd", &options(""))).unwrap().scene().unwrap();
    // The middle pixel sees the strip at x = 1.875, which is the centre of the second texel of 8.
    let (eye, target) = (Some([1.875, 5., 30.]), Some([1.875, 5., 0.]));
    let request = Snapshot { size: [201; 2], eye, target, ..Snapshot::default() };
    let trace = trace_pixels(scene, &request, &[[100; 2]]).unwrap().remove(0);
    let [fragment] = &trace.fragments[..] else { panic!("{trace:?}") };
    assert_eq!(
        (&*fragment.material, fragment.outcome, fragment.distance),
        ("skin", Outcome::Drawn, 30.)
    );
    let (texel, stage) = (&fragment.texels[0], &fragment.stages[0]);
    assert_eq!((texel.at[0], texel.color[0]), (1.5, bytes[texel.bytes.unwrap().start as usize]));
    // The stage multiplies the texel by the lit colour.
    assert!(
        (stage.result[0]
            - i32::from(texel.color[0]) * i32::from(fragment.channels[0].color[0]) / 255)
            .abs()
            <= 1
    );
    let dissection = block_on(explorer.layer("m.bmd", "decoded")).unwrap().dissect();
    let table = |span: Option<hexcavate_scene::ByteRange>| {
        dissection.locate(span.unwrap().into())[1].1.name
    };
    let settings =
        [&fragment.alpha_test, &fragment.blend].map(|it| table(it.as_ref().unwrap().bytes));
    assert_eq!(
        [table(stage.bytes), table(fragment.channels[0].bytes), settings[0], settings[1]],
        ["tev_stages", "channels", "alpha_tests", "blends"]
    );
}
